// The paper's rule generator: a GRU that writes a rule's body step by step, given its head. Its header does
// not include LibTorch.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <span>
#include <vector>

#include "tundish/rule_miner/v1/rule_miner.pb.h"

namespace tundish::rule_miner {

struct Wanted {
  // Proposals keep to the relations below this.
  int relations = 0;
  std::vector<int> heads;
  // For each head.
  int count = 0;
  int max_length = 0;
  uint32_t seed = 0;
};

// Trains a generator to the greatest likelihood of the rules, each by its share, and searches it for the
// likeliest bodies. All go by places among `relations`. The same arguments give the same answer. `go_on` is
// asked between steps.
absl::StatusOr<std::vector<v1::ChainRule>> LearnAndPropose(std::span<const v1::ChainRule> rules,
                                                           int relations, const Wanted& wanted,
                                                           absl::FunctionRef<absl::Status()> go_on);

}  // namespace tundish::rule_miner
