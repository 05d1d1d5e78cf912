#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <vector>

#include "common/snapshot/snapshot.h"

namespace tundish::graph {

using snapshot::EntityId;
using snapshot::RelationId;

struct Sense {
  v1::Meaning meaning = v1::MEANING_UNSPECIFIED;
  bool reversed = false;
};

// Of a usual name of a relation, such as "has symptom" or "madeBy".
Sense UsualSense(std::string_view relation);
// Of a usual name of a type, or of a relation that is named after its tail, such as "on machine".
v1::Category UsualCategory(std::string_view name);

// A fact, seen from `from`.
struct Step {
  EntityId from;
  const snapshot::Edge* edge;
  bool outgoing;

  EntityId to() const { return edge->other; }
};

// What a graph's relations and types mean: as its ontology says, or else as their names do. For one thread.
class Meanings {
 public:
  explicit Meanings(const snapshot::Snapshot& graph);

  const snapshot::Snapshot& graph() const { return graph_; }

  v1::Category CategoryOf(EntityId entity) const;
  // What a relation's meaning or name says of its tails, or of its heads.
  v1::Category CategoryOfEnd(RelationId relation, bool tail) const;
  // Of where a step ends: by its type, or else by the relation.
  v1::Category CategoryAt(const Step& step) const;
  // True if its type is this one or a kind of it.
  bool IsA(EntityId entity, std::string_view type_key) const;

  const Sense& SenseOf(RelationId relation) const { return senses_[relation]; }

  // The entity's facts that `wanted` accepts.
  std::vector<Step> Steps(EntityId entity, absl::FunctionRef<bool(const Step&)> wanted) const;
  // Along a meaning, as from a part to its whole, or against it.
  std::vector<Step> Follow(EntityId entity, v1::Meaning meaning, bool along) const;
  // From a cause to its effects, or back.
  std::vector<Step> Causal(EntityId entity, bool to_effects) const;
  // From a problem to its remedies, or back.
  std::vector<Step> Remedial(EntityId entity, bool to_remedies) const;

 private:
  std::vector<Step> ByRole(EntityId entity, v1::RelationRole outgoing, v1::RelationRole incoming) const;

  const snapshot::Snapshot& graph_;
  // By relation.
  std::vector<Sense> senses_;
  std::vector<v1::Category> tail_categories_;
  // By type key, as they are met.
  mutable absl::flat_hash_map<std::string_view, v1::Category> categories_;
};

}  // namespace tundish::graph
