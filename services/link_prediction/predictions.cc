#include "services/link_prediction/predictions.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/snapshot/name_search.h"

namespace tundish::link_prediction {
namespace {

bool IsAsked(std::string_view cell) { return cell.empty() || cell == "?"; }

// The rows that the model can answer, each with the place for its answer.
class Questions {
 public:
  explicit Questions(const Predictor& predictor) : predictor_(predictor) {}

  // Also puts the graph's own names in the prediction's query.
  absl::Status Add(v1::LinkPrediction& prediction) {
    graph::v1::Triple& asked = *prediction.mutable_query();
    const int parts = IsAsked(asked.head()) + IsAsked(asked.relation()) + IsAsked(asked.tail());
    if (parts != 1) return InvalidArgument("leave exactly one of head, relation and tail empty, not ", parts);
    if (IsAsked(asked.relation())) {
      ASSIGN_OR_RETURN(const int32_t head, Entity(*asked.mutable_head()));
      ASSIGN_OR_RETURN(const int32_t tail, Entity(*asked.mutable_tail()));
      pairs.push_back({head, tail});
      pair_answers.push_back(&prediction);
      return absl::OkStatus();
    }
    const bool wants_head = IsAsked(asked.head());
    ASSIGN_OR_RETURN(const int32_t relation, Relation(*asked.mutable_relation()));
    ASSIGN_OR_RETURN(const int32_t given, Entity(wants_head ? *asked.mutable_tail() : *asked.mutable_head()));
    queries.push_back({given, relation, wants_head});
    query_answers.push_back(&prediction);
    return absl::OkStatus();
  }

  std::vector<Query> queries;
  std::vector<v1::LinkPrediction*> query_answers;
  std::vector<EntityPair> pairs;
  std::vector<v1::LinkPrediction*> pair_answers;

 private:
  absl::StatusOr<int32_t> Entity(std::string& name) const {
    ASSIGN_OR_RETURN(const snapshot::EntityId entity, snapshot::Resolve(predictor_.graph(), name));
    RETURN_IF_ERROR(predictor_.CheckEntity(entity));
    name = predictor_.graph().Name(entity);
    return entity;
  }

  absl::StatusOr<int32_t> Relation(std::string& name) const {
    ASSIGN_OR_RETURN(const snapshot::RelationId relation,
                     snapshot::ResolveRelation(predictor_.graph(), name));
    RETURN_IF_ERROR(predictor_.CheckRelation(relation));
    name = predictor_.graph().relations()[relation].name;
    return relation;
  }

  const Predictor& predictor_;
};

}  // namespace

absl::Status AddPredictions(const Call& call, const Predictor& predictor, std::span<const TripleRow> rows,
                            int top, v1::PredictLinksResponse& response) {
  const snapshot::Snapshot& graph = predictor.graph();
  size_t bytes = 0;
  // After each step of the work. The lengths in front of the predictions take the bytes that are left over.
  const auto go_on = [&](const v1::LinkPrediction& finished) {
    bytes += finished.ByteSizeLong() + 8;
    if (bytes < kMaxMessageBytes) return call.CheckWanted();
    return InvalidArgument(
        "the answer would pass the limit of 64 MiB; send fewer rows or ask for fewer answers");
  };

  Questions questions(predictor);
  for (const TripleRow& row : rows) {
    v1::LinkPrediction& prediction = *response.add_predictions();
    prediction.set_row(response.predictions_size());
    prediction.mutable_query()->set_head(row.head);
    prediction.mutable_query()->set_relation(row.relation);
    prediction.mutable_query()->set_tail(row.tail);
    if (const absl::Status added = questions.Add(prediction); !added.ok()) {
      prediction.set_error(added.message());
      RETURN_IF_ERROR(go_on(prediction));
    }
  }

  const auto answer = [&](v1::LinkPrediction& prediction, std::span<const float> scores, bool relations) {
    for (const int32_t id : Best(scores, top)) {
      v1::Candidate& candidate = *prediction.add_candidates();
      candidate.set_name(relations ? graph.relations()[id].name : graph.Name(id));
      if (!relations && graph.Description(id) != nullptr) candidate.set_label(graph.Description(id)->label());
      candidate.set_score(scores[id]);
    }
    if (prediction.candidates().empty())
      prediction.set_error("the graph records every answer that there could be");
    return go_on(prediction);
  };
  RETURN_IF_ERROR(predictor.ScoreEntities(questions.queries, [&](size_t i, std::span<float> scores) {
    return answer(*questions.query_answers[i], scores, false);
  }));
  return predictor.ScoreRelations(questions.pairs, [&](size_t i, std::span<float> scores) {
    return answer(*questions.pair_answers[i], scores, true);
  });
}

}  // namespace tundish::link_prediction
