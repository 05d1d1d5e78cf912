#include "common/snapshot/snapshot.h"

#include <algorithm>

#include "common/snapshot/merges.h"
#include "common/snapshot/name_index.h"
#include "common/snapshot/schema.h"

namespace tundish::snapshot {

Snapshot::Snapshot(std::string graph)
    : graph_(std::move(graph)),
      schema_(std::make_shared<Schema>()),
      rejected_(std::make_shared<absl::flat_hash_set<FactIds>>()),
      merges_(std::make_shared<Merges>()),
      moved_(std::make_shared<std::vector<MovedSource>>()) {}

int Snapshot::UndoneBy(int number) const {
  const auto found = undone_by_.find(number);
  return found == undone_by_.end() ? 0 : found->second;
}

const Snapshot::Described* Snapshot::DescribedOf(EntityId entity) const {
  const auto& described = PageOf(entity).described;
  const auto found = described.find(entity);
  return found == described.end() || found->second->merged_away ? nullptr : found->second.get();
}

const graph::v1::Entity* Snapshot::Description(EntityId entity) const {
  const Described* described = DescribedOf(entity);
  return described == nullptr ? nullptr : &described->current;
}

std::string_view Snapshot::TypeKey(EntityId entity) const {
  const Described* described = DescribedOf(entity);
  return described == nullptr ? std::string_view() : described->type_key;
}

EntityId Snapshot::Survivor(EntityId entity) const { return merges_->Survivor(entity); }

std::span<const EntityId> Snapshot::MergedInto(EntityId survivor) const { return merges_->Members(survivor); }

const graph::v1::Basis* Snapshot::BasisOf(const Source& source) const {
  const auto review = reviews_.find(source.revision);
  if (review == reviews_.end() || source.row == 0 || source.row > review->second->bases.size())
    return nullptr;
  return &review->second->bases[source.row - 1];
}

bool Snapshot::Admits(EntityId head, RelationId relation, EntityId tail) const {
  if (Rejected(head, relation, tail)) return false;
  const std::optional<int> defined = relations_[relation].definition;
  return !defined ||
         (schema_->FitsHead(*defined, TypeKey(head)) && schema_->FitsTail(*defined, TypeKey(tail)));
}

std::string_view Snapshot::DisplayName(EntityId entity) const {
  const graph::v1::Entity* description = Description(entity);
  return description == nullptr || description->label().empty() ? Name(entity) : description->label();
}

std::optional<EntityId> Snapshot::FindEntity(std::string_view name) const {
  const auto& shard = ids_by_name_[ShardOf(name)];
  if (shard == nullptr) return std::nullopt;
  const auto found = shard->find(name);
  return found == shard->end() ? std::nullopt : std::optional(found->second);
}

std::optional<RelationId> Snapshot::FindRelation(std::string_view name) const {
  const auto found = relation_ids_.find(name);
  return found == relation_ids_.end() ? std::nullopt : std::optional(found->second);
}

void Snapshot::Prefetch(std::span<const EntityId> entities) const {
  for (const EntityId entity : entities) {
    outgoing_[entity / kPageSize]->PrefetchPlace(entity);
    incoming_[entity / kPageSize]->PrefetchPlace(entity);
    __builtin_prefetch(&PageOf(entity).names[entity % kPageSize]);
  }
  for (const EntityId entity : entities) {
    for (const std::span<const Edge> edges : {Outgoing(entity), Incoming(entity)}) {
      // Three edges are about one cache line.
      for (size_t i = 0; i < std::min<size_t>(edges.size(), 7); i += 3) __builtin_prefetch(&edges[i]);
    }
    __builtin_prefetch(Name(entity).data());
  }
}

const Edge* Snapshot::FindFact(EntityId head, RelationId relation, EntityId tail) const {
  const std::span<const Edge> edges = Outgoing(head);
  const auto found = std::ranges::lower_bound(edges, std::pair(relation, tail), {}, [](const Edge& edge) {
    return std::pair(edge.relation, edge.other);
  });
  return found != edges.end() && found->relation == relation && found->other == tail ? &*found : nullptr;
}

const NameIndex& Snapshot::IndexOf(int page) const {
  const EntityPage& entities = *entities_[page];
  std::call_once(entities.indexed, [&] {
    std::vector<NameIndex::Text> texts;
    absl::flat_hash_set<std::string_view> type_keys;
    for (EntityId entity = page * kPageSize; entity < page * kPageSize + entities.names.size(); ++entity) {
      texts.push_back({entity, Name(entity)});
      const graph::v1::Entity* description = Description(entity);
      if (description == nullptr) continue;
      type_keys.insert(TypeKey(entity));
      if (!description->label().empty()) texts.push_back({entity, description->label()});
      for (const std::string& alias : description->aliases()) texts.push_back({entity, alias});
    }
    entities.index = std::make_shared<NameIndex>(std::move(texts), std::move(type_keys));
  });
  return *entities.index;
}

}  // namespace tundish::snapshot
