#include "services/property/method/presets.h"

namespace tundish::property {
namespace {

constexpr int kSmallRows = 2000;
constexpr int kManyRows = 20'000;
constexpr int kLargeRows = 100'000;
// Rows that a network sees in all, which bounds its time on large tables.
constexpr int kMostRowsSeen = 2'000'000;
constexpr double kCleanNoise = 0.1;
constexpr double kFullNoise = 0.6;
constexpr double kSmoothingNoise = 0.3;

gcn::Recipe RecipeFor(int rows, double noise) {
  if (rows < kSmallRows)
    return {
        .bins = 4, .epochs = 100, .batch_rows = 64, .rate = 0.01F, .weight_decay = 0.5F, .loss_beta = 0.1F};
  const double noisiness =
      std::log(std::clamp(noise, kCleanNoise, kFullNoise) / kCleanNoise) / std::log(kFullNoise / kCleanNoise);
  const auto between = [&](float clean, float noisy) -> float {
    return clean * std::pow(noisy / clean, noisiness);
  };
  const int epochs = std::clamp<int>(kMostRowsSeen / rows, 1, std::lround(between(50, 20)));
  return {.bins = 8,
          .epochs = epochs,
          .batch_rows = rows < kManyRows ? 128 : 256,
          .rate = between(0.015F, 0.01F),
          .weight_decay = between(0.15F, 0.3F) * std::min(1.0F, 10'000.0F / rows),
          .dropout = between(0.15F, 0.3F),
          .loss_beta = between(0.02F, 0.1F),
          .tuning_epochs = std::clamp(epochs / 10, 1, 5)};
}

}  // namespace

Presets PresetsFor(int rows, double noise) {
  Presets presets{.network = RecipeFor(rows, noise),
                  .boosting = {.rounds = 800,
                               .rate = 0.05,
                               .least_leaf_rows = 10,
                               .random_thresholds = noise > kSmoothingNoise},
                  .extra_trees = {.column_share = 0.8F, .trimmed_share = 0.15F}};
  if (rows < kSmallRows) {
    presets.boosting = {.rounds = 800, .rate = 0.04, .leaves = 12, .least_leaf_rows = 5};
    presets.extra_trees.trees = 300;
    presets.extra_trees.least_leaf_rows = 1;
  }
  if (rows >= kLargeRows) {
    presets.seeds = 1;
    presets.boosting = {.rounds = 400, .rate = 0.08, .leaves = 63, .row_share = std::min(0.8, 2e5 / rows)};
  }
  // About the usual error, on a scale where the target's spread is 1. Much less would slow the first rounds.
  presets.boosting.robust_beyond = std::max(noise, 0.2);
  // Bounds a tree at some thousands of leaves.
  presets.extra_trees.least_leaf_rows =
      std::max(presets.extra_trees.least_leaf_rows, std::min(rows, presets.extra_trees.most_rows) / 5000);
  return presets;
}

learning::BoostingOptions QuickBoosting(int rows) {
  const bool small = rows < kSmallRows;
  return {.rounds = 150, .rate = 0.1, .leaves = small ? 12 : 31, .least_leaf_rows = small ? 5 : 20};
}

}  // namespace tundish::property
