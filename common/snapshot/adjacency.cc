#include "common/snapshot/adjacency.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace tundish::snapshot {
namespace {

uint64_t FactOf(const NewSource& entry) { return uint64_t{entry.relation} << 32 | entry.other; }

std::pair<uint64_t, int> OrderOf(const NewSource& entry) { return {FactOf(entry), entry.source.revision}; }

// Ordered by entity, relation, other entity and revision; the sources of one revision keep their order.
std::vector<NewSource> Sorted(const std::vector<NewSource>& entries) {
  std::vector<uint32_t> ends(kPageSize);
  for (const NewSource& entry : entries) ++ends[entry.entity % kPageSize];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  std::vector<NewSource> sorted(entries.size());
  for (const NewSource& entry : entries) sorted[ends[entry.entity % kPageSize]++] = entry;
  uint32_t begin = 0;
  for (const uint32_t end : ends) {
    const std::span run(sorted.data() + std::exchange(begin, end), sorted.data() + end);
    if (!std::ranges::is_sorted(run, {}, OrderOf)) std::ranges::stable_sort(run, {}, OrderOf);
  }
  return sorted;
}

}  // namespace

AdjacencyPage::AdjacencyPage(EntityId first, const AdjacencyPage& old, std::vector<NewSource> added,
                             Keep keep) {
  std::vector<NewSource> entries;
  entries.reserve(old.sources_.size());
  for (EntityId entity = first; entity + 1 < first + old.starts_.size(); ++entity) {
    for (const Edge& edge : old.EdgesOf(entity)) {
      for (const Source& source : edge.sources())
        entries.push_back({entity, edge.relation, edge.other, source});
    }
  }
  added.insert(added.begin(), entries.begin(), entries.end());
  std::erase_if(added, [&](const NewSource& entry) { return !keep(entry); });
  if (added.empty()) return;
  entries = Sorted(added);

  // Reserved in full, so that the edges' pointers stay valid.
  sources_.reserve(entries.size());
  starts_.resize(entries.back().entity - first + 2);
  edges_.reserve(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    const NewSource& entry = entries[i];
    sources_.push_back(entry.source);
    if (i > 0 && entry.entity == entries[i - 1].entity && FactOf(entry) == FactOf(entries[i - 1])) {
      ++edges_.back().source_count;
      if (!std::isnan(entry.source.weight)) edges_.back().last_weight = entry.source.weight;
    } else {
      edges_.push_back({&sources_.back(), 1, entry.relation, entry.other, entry.source.weight});
      ++starts_[entry.entity - first + 1];
    }
  }
  edges_.shrink_to_fit();
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

}  // namespace tundish::snapshot
