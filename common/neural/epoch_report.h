// What training tells those who watch it. It does not include LibTorch.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

namespace tundish::neural {

struct EpochReport {
  std::string_view stage;
  // From 1. The stage may stop before max_epochs.
  int epoch;
  int max_epochs;
  double loss;
  std::optional<double> validation_score;
};

using EpochObserver = std::function<void(const EpochReport&)>;

}  // namespace tundish::neural
