// The builder's part in merges. The log keeps every source under the ids that it was given with, and a merge
// only changes where the snapshot shows it. So undoing one loses nothing, whatever happened in between.
#include <algorithm>

#include "common/snapshot/builder.h"

namespace tundish::snapshot {

Snapshot::FactIds Builder::Shown(const Snapshot::FactIds& given) const {
  const auto [head, relation, tail] = given;
  return {next_->Survivor(head), relation, next_->Survivor(tail)};
}

std::vector<Snapshot::MovedSource>& Builder::OwnMoved() {
  if (own_moved_ == nullptr)
    next_->moved_ = own_moved_ = std::make_shared<std::vector<Snapshot::MovedSource>>(*next_->moved_);
  return *own_moved_;
}

void Builder::AddSource(const Snapshot::FactIds& given, Source source) {
  const Snapshot::FactIds shown = Shown(given);
  const auto [head, relation, tail] = shown;
  source.moved = shown != given;
  if (source.moved) {
    OwnMoved().push_back({given, source});
    // A fact between the two that were merged says nothing while they are one.
    if (head == tail && std::get<0>(given) != std::get<2>(given)) return;
  }
  added_outgoing_[head / kPageSize].push_back({head, relation, tail, source});
  added_incoming_[tail / kPageSize].push_back({tail, relation, head, source});
}

void Builder::ChangeMerges(std::vector<Merges::Entry> entries) {
  Flush();
  const std::shared_ptr<const Merges> before = next_->merges_;
  const auto after = std::make_shared<const Merges>(std::move(entries));
  absl::flat_hash_set<EntityId> affected;
  for (const Merges* merges : {before.get(), after.get()}) {
    for (const Merges::Entry& entry : merges->entries()) {
      for (const EntityId entity : {entry.kept, entry.merged}) {
        if (before->Survivor(entity) == after->Survivor(entity)) continue;
        affected.insert(before->Survivor(entity));
        affected.insert(after->Survivor(entity));
      }
    }
  }

  // Every source at an entity whose members change is taken out, and put back under the new merges.
  std::vector<Snapshot::MovedSource> lifted;
  std::erase_if(OwnMoved(), [&](const Snapshot::MovedSource& moved) {
    const auto [head, relation, tail] = Shown(moved.given);
    const bool lift = affected.contains(head) || affected.contains(tail);
    if (lift) lifted.push_back(moved);
    return lift;
  });
  const auto lift = [&](const Snapshot::FactIds& fact, const Edge& edge) {
    if (!removed_.emplace(fact, INT32_MAX).second) return;
    for (const Source& source : edge.sources()) {
      if (!source.moved) lifted.push_back({fact, source});
    }
  };
  for (const EntityId entity : affected) {
    for (const Edge& edge : next_->Outgoing(entity)) lift({entity, edge.relation, edge.other}, edge);
    for (const Edge& edge : next_->Incoming(entity)) lift({edge.other, edge.relation, entity}, edge);
  }
  Flush();
  next_->merges_ = after;
  std::ranges::sort(lifted, {}, [](const Snapshot::MovedSource& moved) {
    return std::pair(moved.source.revision, uint32_t{moved.source.row});
  });
  for (const auto& [given, source] : lifted) AddSource(given, source);
  for (const EntityId entity : affected) Describe(entity, nullptr);
  rejections_changed_ = true;
}

void Builder::AddMembers(EntityId survivor, graph::v1::Entity& description) const {
  const auto add_alias = [&](std::string_view alias) {
    if (!alias.empty() && alias != next_->Name(survivor) &&
        std::ranges::count(description.aliases(), alias) == 0)
      description.add_aliases(alias);
  };
  for (const EntityId member : next_->MergedInto(survivor)) {
    add_alias(next_->Name(member));
    const graph::v1::Entity said = Summed(HistoryOf(member));
    add_alias(said.label());
    for (const std::string& alias : said.aliases()) add_alias(alias);
    if (description.type().empty()) description.set_type(said.type());
    description.mutable_attributes()->insert(said.attributes().begin(), said.attributes().end());
  }
}

}  // namespace tundish::snapshot
