#include "services/link_prediction/predictor.h"

#include <algorithm>
#include <cmath>

#include "common/base/status.h"
#include "services/link_prediction/shared.h"

namespace tundish::link_prediction {
namespace {

// Puts a scorer's scores in the order of the graph's ids. An id without a number is ruled out.
absl::Status Reorder(std::span<const float> scores, const std::vector<int32_t>& numbers,
                     std::vector<float>& by_id) {
  by_id.resize(numbers.size());
  std::ranges::transform(numbers, by_id.begin(),
                         [&](int32_t number) { return number < 0 ? kRuledOut : scores[number]; });
  if (std::ranges::none_of(by_id, [](float score) { return std::isnan(score); })) return absl::OkStatus();
  return absl::InternalError("the model gave a score that is not a number");
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Predictor>> Predictor::Make(std::shared_ptr<const LinkModel> model,
                                                                 snapshot::SnapshotPtr graph) {
  Predictor predictor;
  const LinkData& data = model->data;
  std::vector<std::string> unseen_labels;
  predictor.entities_.assign(graph->entity_ids(), kUnknown);
  for (snapshot::EntityId entity = 0; entity < graph->entity_ids(); ++entity) {
    if (!graph->Exists(entity)) continue;
    if (const auto number = data.entities.Find(graph->Name(entity)); number && *number < data.seen) {
      predictor.entities_[entity] = *number;
    } else if (model->scorer->ReadsLabels() && unseen_labels.size() < kMaxModelEntities) {
      predictor.entities_[entity] = data.seen + unseen_labels.size();
      unseen_labels.emplace_back(graph->DisplayName(entity));
    }
  }
  for (const snapshot::Relation& relation : graph->relations())
    predictor.relations_.push_back(
        relation.fact_count == 0 ? kUnknown : data.relations.Find(relation.name).value_or(kUnknown));
  ASSIGN_OR_RETURN(predictor.scorer_, model->scorer->WithUnseen(unseen_labels));
  predictor.model_ = std::move(model);
  predictor.graph_ = std::move(graph);
  return std::make_shared<const Predictor>(std::move(predictor));
}

absl::Status Predictor::CheckEntity(snapshot::EntityId entity) const {
  if (entities_[entity] != kUnknown) return absl::OkStatus();
  return FailedPrecondition("the model was trained on no fact about ", Quoted(graph_->DisplayName(entity)),
                            "; train again once it has some");
}

absl::Status Predictor::CheckRelation(snapshot::RelationId relation) const {
  if (relations_[relation] != kUnknown) return absl::OkStatus();
  return FailedPrecondition("the model was trained on none of the graph's facts with the relation ",
                            Quoted(graph_->relations()[relation].name), "; train again");
}

absl::Status Predictor::ScoreEntities(std::span<const Query> queries, Reader read) const {
  std::vector<Query> numbered;
  for (const Query& query : queries)
    numbered.push_back({entities_[query.entity], relations_[query.relation], query.wants_head});
  std::vector<float> by_id;
  return scorer_->ScoreEntities(numbered, [&](size_t i, std::span<float> scores) {
    RETURN_IF_ERROR(Reorder(scores, entities_, by_id));
    const Query& query = queries[i];
    for (const snapshot::Edge& fact :
         query.wants_head ? graph_->Incoming(query.entity) : graph_->Outgoing(query.entity)) {
      if (fact.relation == query.relation) by_id[fact.other] = kRuledOut;
    }
    return read(i, by_id);
  });
}

absl::Status Predictor::ScoreRelations(std::span<const EntityPair> pairs, Reader read) const {
  std::vector<EntityPair> numbered;
  for (const EntityPair& pair : pairs) numbered.push_back({entities_[pair.head], entities_[pair.tail]});
  std::vector<float> by_id;
  return scorer_->ScoreRelations(numbered, [&](size_t i, std::span<float> scores) {
    RETURN_IF_ERROR(Reorder(scores, relations_, by_id));
    for (const snapshot::Edge& fact : graph_->Outgoing(pairs[i].head)) {
      if (fact.other == pairs[i].tail) by_id[fact.relation] = kRuledOut;
    }
    return read(i, by_id);
  });
}

}  // namespace tundish::link_prediction
