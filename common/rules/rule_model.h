#pragma once

#include <memory>

#include "common/links/link_data.h"
#include "common/model_registry/live_models.h"
#include "common/rules/rule_set.h"

namespace tundish::rules {

// One version of a graph's rules. It names its entities and relations, so it outlives changes to the graph.
struct RuleModel : model_registry::Servable {
  // DATA_LOSS if the bytes are damaged, FAILED_PRECONDITION if a newer Tundish wrote them.
  static absl::StatusOr<std::shared_ptr<const RuleModel>> Load(std::string_view bytes);
  static std::string Save(int graph_revision, const links::LinkData& data, const RuleSet& set);

  // In the numbers of other data, without the rules that name what that lacks.
  RuleSet For(const links::LinkData& other) const;

  int graph_revision = 0;
  links::LinkData data;
  // In the data's numbers.
  RuleSet set;
};

}  // namespace tundish::rules
