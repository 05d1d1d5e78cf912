// The facts of a run of entities, in one direction.
#pragma once

#include <absl/functional/function_ref.h>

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
  // In that revision's file, from 1; 0 for an edit.
  uint32_t row;
  // NaN if none was given.
  float weight;
};

// A fact, seen from one of its entities.
struct Edge {
  // Oldest first, and never empty.
  std::span<const Source> sources;
  RelationId relation;
  EntityId other;

  // The one given last.
  std::optional<float> weight() const;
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

  std::span<const Edge> edges() const { return edges_; }
  std::span<const Source> sources() const { return sources_; }

 private:
  std::vector<uint32_t> starts_;
  std::vector<Edge> edges_;
  std::vector<Source> sources_;
};

}  // namespace tundish::snapshot
