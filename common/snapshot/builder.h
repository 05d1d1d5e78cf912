#pragma once

#include <absl/container/flat_hash_set.h>
#include <absl/status/status.h>

#include <map>
#include <tuple>

#include "common/snapshot/merges.h"
#include "common/snapshot/snapshot.h"

namespace tundish::snapshot {

// Makes a later snapshot from an earlier one and the changes in between.
class Builder {
 public:
  explicit Builder(SnapshotPtr base) : base_(std::move(base)), next_(std::make_shared<Snapshot>(*base_)) {}

  // Changes come in order, and one revision may come in several. After a failure the builder must not be
  // used.
  absl::Status Apply(const graph::v1::GraphChange& change);

  SnapshotPtr Finish() &&;

 private:
  using Pages = std::vector<std::shared_ptr<const AdjacencyPage>>;
  // By page.
  using Additions = std::vector<std::vector<NewSource>>;

  absl::Status BeginRevision(const graph::v1::Revision& revision);
  void AddEntities(const google::protobuf::RepeatedPtrField<std::string>& names);
  absl::Status CheckIds(const graph::v1::FactColumns& facts) const;
  Snapshot::EntityPage& OwnPage(int page);
  // Adds `said`, if any, to the entity's history, drops what undone revisions said, and sums it up again.
  void Describe(EntityId entity, const graph::v1::EntityDescription* said);
  Snapshot::History HistoryOf(EntityId entity) const;
  static graph::v1::Entity Summed(const Snapshot::History& history);
  absl::Status AddReview(const graph::v1::GraphChange& change);
  absl::Status AddMerges(const graph::v1::GraphChange& change);
  // Puts the waiting additions, removals and undos into the pages.
  void Flush();
  bool Stands(const Snapshot::FactIds& fact, const Source& source, bool may_be_removed) const;
  void RebuildPages(bool outgoing, Additions& additions, Pages& pages);
  void Recount();
  void SettleRelations();
  void SettleRejections();

  // In builder_merges.cc.
  Snapshot::FactIds Shown(const Snapshot::FactIds& given) const;
  std::vector<Snapshot::MovedSource>& OwnMoved();
  void AddSource(const Snapshot::FactIds& given, Source source);
  void ChangeMerges(std::vector<Merges::Entry> entries);
  void AddMembers(EntityId survivor, graph::v1::Entity& description) const;

  const SnapshotPtr base_;
  std::shared_ptr<Snapshot> next_;
  // The pages and shards that this builder has copied, and so may change.
  std::map<int, std::shared_ptr<Snapshot::EntityPage>> own_pages_;
  std::array<std::shared_ptr<Snapshot::NameShard>, Snapshot::kNameShards> own_shards_;
  std::shared_ptr<std::vector<Snapshot::MovedSource>> own_moved_;
  // What Flush has yet to do.
  Additions added_outgoing_;
  Additions added_incoming_;
  // The last revision that removed each fact.
  absl::flat_hash_map<Snapshot::FactIds, int> removed_;
  absl::flat_hash_set<int> undone_;
  bool rejections_changed_ = false;
};

// What `earlier` becomes when `said` is said of it.
graph::v1::Entity Redescribed(graph::v1::Entity earlier, const graph::v1::EntityDescription& said);

}  // namespace tundish::snapshot
