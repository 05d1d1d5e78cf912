#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "common/rules/judge.h"
#include "common/rules/rule.h"

namespace tundish::rules {

struct RuleSet {
  // DATA_LOSS if the bytes are damaged or do not fit these counts.
  static absl::StatusOr<RuleSet> Load(std::string_view bytes, int entities, int relations);
  std::string Save() const;

  // The same rules in other numbers, without those that name something whose new number is -1.
  RuleSet Renumbered(std::span<const int32_t> entities, std::span<const int32_t> relations,
                     int new_relations) const;

  // By step. A chain rule is there twice, reversed for the queries that ask for its head, unless it is of no
  // use one way.
  std::vector<StepRules> steps;
  std::vector<EntityRule> entity_rules;
  Judge judge = Judge::Untrained();
};

}  // namespace tundish::rules
