// Failure prediction on NASA's simulated C-MAPSS engines, FD001, in the data folder.
#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <span>

namespace tundish::test {

inline constexpr std::array<double, 3> kEngineWindows = {10, 30, 60};

struct EngineScores {
  // For each window, over the rows of the folds. Each fold is answered by a model of the other four.
  std::array<double, 3> briers{};
  int rows = 0;
  // Rows where a longer window has a lower probability.
  int inversions = 0;
};

// With `cut_short`, half of the training engines' histories end early, while they are still running.
absl::StatusOr<EngineScores> ScoreEngines(std::span<const int> folds, bool cut_short);

}  // namespace tundish::test
