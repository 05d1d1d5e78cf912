#pragma once

#include <memory>
#include <span>
#include <vector>

#include "common/snapshot/snapshot.h"
#include "services/link_prediction/link_model.h"

namespace tundish::link_prediction {

// A model applied to one revision of its graph, in that revision's ids. It reads the revision's facts and
// labels, so it knows entities that came after training, and never suggests those that have gone. Safe to
// share between threads.
class Predictor {
 public:
  // Gets the position of a query and, for each entity id or relation id, the logarithm of its share of the
  // model's belief, which it may overwrite. Recorded answers, those that the graph does not admit, and
  // whatever the model cannot judge are kRuledOut.
  using Reader = Scorer::Reader;

  struct Options {
    // Names that the graph lacks. They take the ids after the graph's, and can be asked about but are no
    // answers.
    std::vector<std::string> strangers;
    // Reads the facts that the model was trained on, so that later ones can be judged as if they were not
    // recorded.
    bool as_trained = false;
  };

  static absl::StatusOr<std::shared_ptr<const Predictor>> Make(std::shared_ptr<const LinkModel> model,
                                                               snapshot::SnapshotPtr graph, Options options);
  // The same model and graph.
  absl::StatusOr<std::shared_ptr<const Predictor>> With(Options options) const {
    return Make(model_, graph_, std::move(options));
  }

  // Say why the model cannot be asked about it. Queries must pass these.
  absl::Status CheckEntity(snapshot::EntityId entity) const;
  absl::Status CheckRelation(snapshot::RelationId relation) const;

  absl::Status ScoreEntities(std::span<const Query> queries, Reader read) const;
  absl::Status ScoreRelations(std::span<const EntityPair> pairs, Reader read) const;

  bool IsStranger(snapshot::EntityId entity) const { return entity >= graph_->entity_ids(); }
  // Tells the user that a stranger is answered from like labels. If none is near enough to go by, it fails as
  // a search for the name does.
  absl::StatusOr<std::string> NoteOn(snapshot::EntityId stranger) const;
  std::string_view DisplayName(snapshot::EntityId entity) const {
    return IsStranger(entity) ? strangers_[entity - graph_->entity_ids()] : graph_->DisplayName(entity);
  }

  // Between the graph's ids and the blend's numbers. kUnknown stands for what the other lacks.
  static constexpr int32_t kUnknown = -1;
  Triple Numbered(Triple ids) const {
    return {entities_[ids.head], relations_[ids.relation], entities_[ids.tail]};
  }
  Triple InIds(Triple numbers) const {
    return {entity_ids_[numbers.head], relation_ids_[numbers.relation], entity_ids_[numbers.tail]};
  }
  int32_t EntityIdOf(int32_t number) const { return entity_ids_[number]; }

  const blend::Blend& blend() const { return *blend_; }
  const LinkModel& model() const { return *model_; }
  const snapshot::Snapshot& graph() const { return *graph_; }

 private:
  Predictor() = default;

  // Returns the labels, by number.
  std::vector<std::string> NumberEntities();
  void NumberRelations();
  std::vector<Triple> NumberedFacts() const;
  bool Admits(Triple ids) const;

  std::shared_ptr<const LinkModel> model_;
  snapshot::SnapshotPtr graph_;
  std::vector<std::string> strangers_;
  std::unique_ptr<const blend::Blend> blend_;
  // The number for each id, and the id for each number.
  std::vector<int32_t> entities_, relations_;
  std::vector<int32_t> entity_ids_, relation_ids_;
};

}  // namespace tundish::link_prediction
