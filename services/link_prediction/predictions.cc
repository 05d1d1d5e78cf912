#include "services/link_prediction/predictions.h"

#include "common/base/status.h"

namespace tundish::link_prediction {
namespace {

// The rows that the model can answer, each with the place for its answer.
class Questions {
 public:
  explicit Questions(const Predictor& predictor) : predictor_(predictor) {}

  // Also puts the graph's own names in the prediction's query.
  absl::Status Add(const TripleRow& row, v1::LinkPrediction& prediction) {
    ASSIGN_OR_RETURN(const Triple asked,
                     links::ResolveQuery(predictor_.graph(), row, *prediction.mutable_query()));
    if (asked.relation != links::kAsked) RETURN_IF_ERROR(predictor_.CheckRelation(asked.relation));
    for (const int32_t entity : {asked.head, asked.tail}) {
      if (entity != links::kAsked) RETURN_IF_ERROR(predictor_.CheckEntity(entity));
    }
    if (asked.relation == links::kAsked) {
      pairs.push_back({asked.head, asked.tail});
      pair_answers.push_back(&prediction);
    } else {
      queries.push_back(asked.Ask(asked.head == links::kAsked));
      query_answers.push_back(&prediction);
    }
    return absl::OkStatus();
  }

  std::vector<Query> queries;
  std::vector<v1::LinkPrediction*> query_answers;
  std::vector<EntityPair> pairs;
  std::vector<v1::LinkPrediction*> pair_answers;

 private:
  const Predictor& predictor_;
};

}  // namespace

absl::Status AddPredictions(const Call& call, const Predictor& predictor, std::span<const TripleRow> rows,
                            int top, v1::PredictLinksResponse& response) {
  const snapshot::Snapshot& graph = predictor.graph();
  links::ResponseSize size;
  // After each step of the work.
  const auto go_on = [&](const v1::LinkPrediction& finished) {
    RETURN_IF_ERROR(size.Add(finished));
    return call.CheckWanted();
  };

  Questions questions(predictor);
  for (const TripleRow& row : rows) {
    v1::LinkPrediction& prediction = *response.add_predictions();
    prediction.set_row(response.predictions_size());
    if (const absl::Status added = questions.Add(row, prediction); !added.ok()) {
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
