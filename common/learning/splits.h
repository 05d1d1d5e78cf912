// Choosing rows: folds that keep a group together, and samples.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tundish::learning {

// Positions in a table.
using Rows = std::vector<int>;

// Each row's fold. Groups are dealt in random order to the fold with the fewest rows, so none is empty unless
// there are fewer groups than folds.
std::vector<int> GroupFolds(std::span<const int> groups, int folds, uint32_t seed);

struct Split {
  Rows train;
  Rows held_out;
};
Split HoldOut(std::span<const int> folds, int fold);

// At most `most` of the numbers below `rows`, ascending.
Rows SampleRows(int rows, int most, uint32_t seed);

template <typename Values>
auto Take(const Values& values, std::span<const int> rows) {
  std::vector<std::remove_cvref_t<decltype(values[0])>> taken;
  taken.reserve(rows.size());
  for (const int row : rows) taken.push_back(values[row]);
  return taken;
}

// At most `most` of `rows`, in their order.
inline Rows SampleOf(const Rows& rows, int most, uint32_t seed) {
  return Take(rows, SampleRows(rows.size(), most, seed));
}

}  // namespace tundish::learning
