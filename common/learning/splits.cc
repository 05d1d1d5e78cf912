#include "common/learning/splits.h"

#include <numeric>

namespace tundish::learning {

std::vector<int> GroupFolds(std::span<const int> groups, int folds, uint32_t seed) {
  if (groups.empty()) return {};
  std::vector<int> sizes(std::ranges::max(groups) + 1);
  for (const int group : groups) ++sizes[group];
  std::vector<int> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937(seed));
  std::vector<int> filled(folds), fold_of(sizes.size());
  for (const int group : order) {
    fold_of[group] = std::ranges::min_element(filled) - filled.begin();
    filled[fold_of[group]] += sizes[group];
  }
  return Take(fold_of, groups);
}

Split HoldOut(std::span<const int> folds, int fold) {
  Split split;
  for (int row = 0; row < folds.size(); ++row)
    (folds[row] == fold ? split.held_out : split.train).push_back(row);
  return split;
}

Rows SampleRows(int rows, int most, uint32_t seed) {
  Rows all(rows);
  std::iota(all.begin(), all.end(), 0);
  if (rows <= most) return all;
  Rows sample(most);
  std::ranges::sample(all, sample.begin(), most, std::mt19937(seed));
  return sample;
}

}  // namespace tundish::learning
