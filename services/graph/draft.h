#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>

#include <cstring>
#include <functional>
#include <string_view>

#include "common/snapshot/snapshot.h"

namespace tundish::graph {

using snapshot::EntityId;
using snapshot::RelationId;

// The next revision of a graph while it is put together: it checks names and turns them into ids.
class Draft {
 public:
  explicit Draft(const snapshot::Snapshot& base) : base_(base) {}

  const snapshot::Snapshot& base() const { return base_; }
  v1::GraphChange& change() { return change_; }

  // The id of that name, which is new if the graph has not had the name.
  absl::StatusOr<EntityId> Entity(std::string_view text);
  // Says that Entity will be called for `soon`, and some calls after that for `later`. Among many names each
  // look-up misses the cache twice, for its slot and for its text; this lets those misses overlap.
  void Expect(std::string_view soon, std::string_view later) const;
  absl::StatusOr<RelationId> Relation(std::string_view text);
  std::string_view RelationName(RelationId relation) const;

  // `grown` is called now and then while sources are added, but only if room for all of them was reserved: so
  // those that it sees stay where they are.
  void Watch(std::function<void(const v1::FactColumns&)> grown) { grown_ = std::move(grown); }
  // No more than `count` may be added afterwards.
  void ReserveSources(int count);
  // `weight` is NaN for none, and `row` 0 for an edit.
  void AddSource(EntityId head, RelationId relation, EntityId tail, uint32_t row, float weight);
  absl::Status Describe(EntityId entity, v1::EntityDescription said);
  // Does nothing if `type` is empty, and does not take the place of another type.
  absl::Status GiveDefaultType(EntityId entity, std::string_view type);
  absl::Status SetRole(RelationId relation, v1::RelationRole role);
  void Merge(EntityId kept, EntityId merged);
  // Makes it a revision even if it changes nothing in the graph.
  void Insist() { insists_ = true; }

  // True if it would change nothing.
  bool empty() const;

 private:
  // A key whose comparison only starts loading the text that it would be compared with.
  struct Probe {
    std::string_view name;
  };
  struct Hash {
    using is_transparent = void;
    size_t operator()(std::string_view name) const { return absl::HashOf(name); }
    size_t operator()(Probe probe) const { return absl::HashOf(probe.name); }
  };
  struct Equal {
    using is_transparent = void;
    // Inline, since calling memcmp costs more than comparing a name does.
    bool operator()(std::string_view a, std::string_view b) const {
      if (a.size() != b.size() || a.size() < 8) return a == b;
      const auto same_at = [&](size_t place) { return std::memcmp(&a[place], &b[place], 8) == 0; };
      for (size_t place = 0; place + 8 < a.size(); place += 8) {
        if (!same_at(place)) return false;
      }
      return same_at(a.size() - 8);
    }
    bool operator()(std::string_view stored, Probe) const {
      __builtin_prefetch(&stored.front());
      __builtin_prefetch(&stored.back());
      return true;
    }
  };

  const snapshot::Snapshot& base_;
  v1::GraphChange change_;
  std::function<void(const v1::FactColumns&)> grown_;
  int reserved_ = 0;
  bool insists_ = false;
  absl::flat_hash_map<EntityId, EntityId> merged_into_;
  // The keys point into change_, whose strings do not move.
  absl::flat_hash_map<std::string_view, EntityId, Hash, Equal> new_entities_;
  absl::flat_hash_map<std::string_view, RelationId> new_relations_;
};

absl::Status CheckName(std::string_view name);
absl::Status CheckWeight(double weight);
// True for a name that an export of entities has a column for anyway.
bool IsReservedAttribute(const std::string& name);

void AddIds(EntityId head, RelationId relation, EntityId tail, v1::FactColumns& facts);
// For a message.
std::string InWords(const v1::Triple& triple);

}  // namespace tundish::graph
