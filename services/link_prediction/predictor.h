#pragma once

#include <memory>
#include <span>
#include <vector>

#include "common/snapshot/snapshot.h"
#include "services/link_prediction/link_model.h"

namespace tundish::link_prediction {

// A model applied to one revision of its graph, in that revision's ids. Entities that came after training are
// known by their labels, and those that have gone are never suggested. Immutable, so safe to share between
// threads.
class Predictor {
 public:
  // Gets the position of a query and a score for each entity id or relation id, which it may overwrite.
  // Recorded answers, and whatever the model cannot judge, are kRuledOut.
  using Reader = Scorer::Reader;

  static absl::StatusOr<std::shared_ptr<const Predictor>> Make(std::shared_ptr<const LinkModel> model,
                                                               snapshot::SnapshotPtr graph);

  // Say why the model cannot be asked about it. Queries must pass these.
  absl::Status CheckEntity(snapshot::EntityId entity) const;
  absl::Status CheckRelation(snapshot::RelationId relation) const;

  absl::Status ScoreEntities(std::span<const Query> queries, Reader read) const;
  absl::Status ScoreRelations(std::span<const EntityPair> pairs, Reader read) const;

  const LinkModel& model() const { return *model_; }
  const snapshot::Snapshot& graph() const { return *graph_; }

 private:
  static constexpr int32_t kUnknown = -1;

  Predictor() = default;

  std::shared_ptr<const LinkModel> model_;
  snapshot::SnapshotPtr graph_;
  std::unique_ptr<const Scorer> scorer_;
  // The scorer's number for each of the graph's ids.
  std::vector<int32_t> entities_;
  std::vector<int32_t> relations_;
};

}  // namespace tundish::link_prediction
