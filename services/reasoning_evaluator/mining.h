// The loop of expectation and maximisation. It knows nothing of gRPC or stores.
#pragma once

#include <functional>
#include <optional>

#include "common/links/link_data.h"
#include "common/rules/mining/round.h"
#include "tundish/common/v1/models.pb.h"
#include "tundish/reasoning_evaluator/v1/reasoning_evaluator.pb.h"
#include "tundish/rule_miner/v1/rule_miner.pb.h"

namespace tundish::reasoning_evaluator {

// Rules that are taken as they are. Each chain concludes its relation from head to tail.
struct GivenRules {
  std::vector<std::pair<int32_t, rules::Body>> chains;
  std::vector<rules::EntityRule> entity_rules;
};

struct MiningOptions {
  uint32_t seed = 0;
  // After the first.
  int rounds = 0;
  // Calls the miner, after setting the request's pool, contributor and id. Without it, rounds sample more
  // paths.
  std::function<absl::StatusOr<rule_miner::v1::ExchangeRulesResponse>(rule_miner::v1::ExchangeRulesRequest,
                                                                      int round)>
      exchange;
  // Instead of mining.
  std::optional<GivenRules> given;
  // To go on from. It comes from the same data and options.
  rules::MiningState resume;
  // After each round.
  std::function<absl::Status(const rules::MiningState&)> save = [](const rules::MiningState&) {
    return absl::OkStatus();
  };
  std::function<void(double done, std::string_view stage)> progress = [](double, std::string_view) {};
};

struct Mined {
  // What the rules were measured on, with the validation triples.
  links::LinkData data;
  rules::RuleSet set;
  common::v1::ModelCard card;
};

// Validates on `data.valid`, or on some facts if that is empty. Facts that were held out go back in at the
// end. The result depends on the seed and the miner's answers, not on threads or time.
absl::StatusOr<Mined> Mine(links::LinkData data, const MiningOptions& options);

}  // namespace tundish::reasoning_evaluator
