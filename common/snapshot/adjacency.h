// The facts of a run of entities, in one direction.
#pragma once

#include <absl/functional/function_ref.h>

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace tundish::snapshot {

using EntityId = uint32_t;
using RelationId = uint32_t;

// Snapshots share the pages that a revision did not touch, so a small edit of a large graph is cheap.
inline constexpr uint32_t kPageSize = 4096;

struct Source {
  int32_t revision;
  // In that revision's file, or among its reasons if it is a review, from 1; 0 for an edit.
  uint32_t row : 31;
  // True if it was given for an entity that has been merged into one of this fact's.
  bool moved : 1;
  // NaN if none was given.
  float weight;
};

// A fact, seen from one of its entities.
struct Edge {
  const Source* first_source;
  uint32_t source_count;
  RelationId relation;
  EntityId other;
  // Kept here so that ranking need not visit the sources. NaN if none was given.
  float last_weight;

  // Oldest first, and never empty.
  std::span<const Source> sources() const { return {first_source, source_count}; }
  std::optional<float> weight() const {
    return std::isnan(last_weight) ? std::nullopt : std::optional(last_weight);
  }
};

struct NewSource {
  EntityId entity;
  RelationId relation;
  EntityId other;
  Source source;
};

// Immutable.
class AdjacencyPage {
 public:
  using Keep = absl::FunctionRef<bool(const NewSource&)>;

  AdjacencyPage() = default;
  // The page that starts at entity `first`: the sources of `old` and then of `added`, as far as `keep`
  // accepts them.
  AdjacencyPage(EntityId first, const AdjacencyPage& old, std::vector<NewSource> added, Keep keep);
  // Edges point into the page.
  AdjacencyPage(const AdjacencyPage&) = delete;

  // Ordered by relation, then by the other entity.
  std::span<const Edge> EdgesOf(EntityId entity) const {
    const uint32_t slot = entity % kPageSize;
    if (slot + 1 >= starts_.size()) return {};
    return {edges_.data() + starts_[slot], edges_.data() + starts_[slot + 1]};
  }

  // In a large graph nearly every look-up misses the cache. Asking for many at once lets the misses overlap.
  void PrefetchPlace(EntityId entity) const {
    __builtin_prefetch(starts_.data() + std::min<size_t>(entity % kPageSize, starts_.size()));
  }

  std::span<const Edge> edges() const { return edges_; }
  std::span<const Source> sources() const { return sources_; }

 private:
  std::vector<uint32_t> starts_;
  std::vector<Edge> edges_;
  std::vector<Source> sources_;
};

}  // namespace tundish::snapshot
