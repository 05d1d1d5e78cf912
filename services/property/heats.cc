#include "services/property/heats.h"

#include <absl/hash/hash.h>

#include <numeric>

#include "common/base/status.h"
#include "services/property/column_roles.h"
#include "services/property/method/training_set.h"

namespace tundish::property {
namespace {

using datasets::Frame;
using datasets::Series;

// Joins the rows that any of the keys joins. A row whose cells of a key are all missing is joined to none by
// it.
std::vector<int> Join(const Frame& frame, const std::vector<std::vector<int>>& keys) {
  std::vector<int> parent(frame.rows());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](int row) {
    while (parent[row] != row) row = parent[row] = parent[parent[row]];
    return row;
  };
  for (const std::vector<int>& key : keys) {
    const std::vector<int> twins = FirstTwins(frame, key);
    for (int row = 0; row < frame.rows(); ++row) {
      const auto is_filled = [&](int c) {
        return !std::isnan(frame.columns()[c].numbers[row]) || frame.columns()[c].IsWord(row);
      };
      if (std::ranges::any_of(key, is_filled)) parent[root(row)] = root(twins[row]);
    }
  }
  for (int row = 0; row < frame.rows(); ++row) parent[row] = root(row);
  return parent;
}

bool CanBeSplit(const std::vector<int>& heats) {
  std::vector<int> sizes(heats.size());
  for (const int heat : heats) ++sizes[heat];
  return !sizes.empty() && heats.size() - std::ranges::count(sizes, 0) >= kMinTrainingGroups &&
         2 * std::ranges::max(sizes) <= heats.size();
}

}  // namespace

std::vector<int> FirstTwins(const Frame& frame, const std::vector<int>& columns) {
  // Among 20 million rows, two different ones share a 64-bit hash once in 100,000 trainings.
  std::vector<size_t> hashes(frame.rows());
  for (const int c : columns) {
    const Series& series = frame.columns()[c];
    for (int row = 0; row < frame.rows(); ++row) {
      const double number = series.numbers[row];
      hashes[row] = std::isnan(number) ? absl::HashOf(hashes[row], series.Text(row))
                                       : absl::HashOf(hashes[row], number);
    }
  }
  absl::flat_hash_map<size_t, int> firsts;
  std::vector<int> twins(frame.rows());
  for (int row = 0; row < frame.rows(); ++row)
    twins[row] = firsts.try_emplace(hashes[row], row).first->second;
  return twins;
}

Heats FindHeats(const Frame& frame, std::span<const v1::ColumnReport> columns) {
  std::vector<int> elements;
  std::vector<int> inputs;
  std::vector<std::vector<int>> keys;
  std::vector<std::string> names;
  for (int c = 0; c < columns.size(); ++c) {
    if (columns[c].role() == v1::COLUMN_ROLE_ELEMENT) elements.push_back(c);
    if (IsInput(columns[c].role())) inputs.push_back(c);
    if (columns[c].role() != v1::COLUMN_ROLE_GROUP) continue;
    if (IsChosen(columns[c])) return {Join(frame, {{c}}), "the same " + Quoted(columns[c].name())};
    keys.push_back({c});
    names.push_back(columns[c].name());
  }
  const std::string by_name = "the same " + ListChoices(names);
  if (!elements.empty()) {
    keys.push_back(elements);
    if (Heats heats{Join(frame, keys), "identical chemistry" + (names.empty() ? "" : " or " + by_name)};
        CanBeSplit(heats.of_row))
      return heats;
    keys.pop_back();
  }
  keys.push_back(inputs);
  if (Heats heats{Join(frame, keys), by_name}; !names.empty() && CanBeSplit(heats.of_row)) return heats;
  return {Join(frame, {inputs}), "identical inputs"};
}

}  // namespace tundish::property
