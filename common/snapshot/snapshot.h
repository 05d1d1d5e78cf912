#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <array>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "common/snapshot/adjacency.h"
#include "tundish/graph/v1/changes.pb.h"

namespace tundish::snapshot {

class Merges;
class NameIndex;
class Schema;

struct Relation {
  std::string name;
  graph::v1::RelationRole role;
  // The role that its name gives it.
  graph::v1::RelationRole default_role;
  int fact_count = 0;
  // Its place among the ontology's relations.
  std::optional<int> definition;
};

// One revision of a graph, in memory. Immutable, so safe to share between threads; Builder makes the next
// one. Views and edges are valid for as long as the snapshot is. Ids passed in must be below the counts of
// ids.
class Snapshot {
 public:
  // Revision 0, which is empty.
  explicit Snapshot(std::string graph);

  const std::string& graph() const { return graph_; }
  int revision() const { return revisions_.size(); }
  // "" for revision 0.
  std::string_view revision_uid() const {
    return revisions_.empty() ? std::string_view() : revisions_.back()->uid();
  }
  // `number` is from 1 to revision(). Its undone_by is not set: see UndoneBy.
  const graph::v1::Revision& RevisionAt(int number) const { return *revisions_[number - 1]; }
  // The revision that took `number` back, or 0.
  int UndoneBy(int number) const;

  // Ids that have been given out. An id outlives its entity's last fact.
  uint32_t entity_ids() const { return entity_ids_; }
  // True while the entity has a fact or a description.
  bool Exists(EntityId entity) const { return FactCount(entity) > 0 || Description(entity) != nullptr; }
  int entity_count() const { return entity_count_; }
  int fact_count() const { return fact_count_; }

  std::string_view Name(EntityId entity) const { return PageOf(entity).names[entity % kPageSize]; }
  // Its label, type, aliases and attributes; null if it has none.
  const graph::v1::Entity* Description(EntityId entity) const;
  // Its label if it has one, else its name.
  std::string_view DisplayName(EntityId entity) const;
  // Its type, Squeezed; "" if it has none.
  std::string_view TypeKey(EntityId entity) const;
  // The id that was given to exactly this name. It may have been merged since: see Survivor.
  std::optional<EntityId> FindEntity(std::string_view name) const;

  // The entity itself, unless it was merged into another: it then has no facts and no description.
  EntityId Survivor(EntityId entity) const;
  std::span<const EntityId> MergedInto(EntityId survivor) const;

  // By id.
  const std::vector<Relation>& relations() const { return relations_; }
  std::optional<RelationId> FindRelation(std::string_view name) const;

  // Facts with `head` as their head, or `tail` as their tail, ordered by relation and then by the other
  // entity.
  std::span<const Edge> Outgoing(EntityId head) const { return outgoing_[head / kPageSize]->EdgesOf(head); }
  std::span<const Edge> Incoming(EntityId tail) const { return incoming_[tail / kPageSize]->EdgesOf(tail); }
  int FactCount(EntityId entity) const { return Outgoing(entity).size() + Incoming(entity).size(); }
  // Starts loading these entities' names and facts into the processor's cache.
  void Prefetch(std::span<const EntityId> entities) const;
  // Null if the graph does not hold it.
  const Edge* FindFact(EntityId head, RelationId relation, EntityId tail) const;

  // Why a reviewer accepted it; null for the source of an import or an edit.
  const graph::v1::Basis* BasisOf(const Source& source) const;

  // The ontology, which may be empty.
  const Schema& schema() const { return *schema_; }
  bool Rejected(EntityId head, RelationId relation, EntityId tail) const {
    return rejected_->contains({head, relation, tail});
  }
  // False if a reviewer rejected the fact, or the relation's domain or range rules it out. An entity without
  // a type, or with one that the ontology lacks, fits anywhere. A few hash look-ups at most.
  bool Admits(EntityId head, RelationId relation, EntityId tail) const;

  // The search index of the entities from `page` * kPageSize on. Made on first use.
  const NameIndex& IndexOf(int page) const;
  int pages() const { return entities_.size(); }

 private:
  friend class Builder;

  // What each revision said of an entity, which an undo needs, and the sum of it.
  using History = std::vector<std::pair<int, graph::v1::EntityDescription>>;
  struct Described {
    History history;
    graph::v1::Entity current;
    std::string type_key;
    bool merged_away = false;
  };
  struct EntityPage {
    std::vector<std::string_view> names;
    absl::flat_hash_map<EntityId, std::shared_ptr<const Described>> described;
    mutable std::once_flag indexed;
    mutable std::shared_ptr<const NameIndex> index;
  };
  using NameShard = absl::flat_hash_map<std::string_view, EntityId>;
  static constexpr int kNameShards = 256;

  static int ShardOf(std::string_view name) { return std::hash<std::string_view>()(name) % kNameShards; }
  const Described* DescribedOf(EntityId entity) const;
  const EntityPage& PageOf(EntityId entity) const { return *entities_[entity / kPageSize]; }

  std::string graph_;
  std::vector<std::shared_ptr<const graph::v1::Revision>> revisions_;
  absl::flat_hash_map<int, int> undone_by_;

  uint32_t entity_ids_ = 0;
  int entity_count_ = 0;
  int fact_count_ = 0;
  // The bytes of all names, which the shards and pages point into.
  std::vector<std::shared_ptr<const std::string>> name_blocks_;
  std::array<std::shared_ptr<const NameShard>, kNameShards> ids_by_name_;
  std::vector<std::shared_ptr<const EntityPage>> entities_;
  std::vector<std::shared_ptr<const AdjacencyPage>> outgoing_;
  std::vector<std::shared_ptr<const AdjacencyPage>> incoming_;

  struct ChosenRole {
    int revision;
    RelationId relation;
    graph::v1::RelationRole role;
  };
  std::vector<Relation> relations_;
  absl::flat_hash_map<std::string, RelationId> relation_ids_;
  std::vector<ChosenRole> chosen_roles_;

  using FactIds = std::tuple<EntityId, RelationId, EntityId>;
  std::shared_ptr<const Schema> schema_;
  // What each review said besides its facts, by revision.
  struct Review {
    std::vector<graph::v1::Basis> bases;
    std::vector<FactIds> rejected;
  };
  absl::flat_hash_map<int, std::shared_ptr<const Review>> reviews_;
  // Of all reviews that stand, between survivors.
  std::shared_ptr<const absl::flat_hash_set<FactIds>> rejected_;

  struct MovedSource {
    FactIds given;
    Source source;
  };
  std::shared_ptr<const Merges> merges_;
  std::shared_ptr<const std::vector<MovedSource>> moved_;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

}  // namespace tundish::snapshot
