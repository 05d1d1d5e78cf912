#include "services/link_prediction/predictions.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "services/link_prediction/reasons.h"

namespace tundish::link_prediction {
namespace {

constexpr size_t kExplained = 10;

// The rows that the model can answer, each with the place for its answer.
class Questions {
 public:
  explicit Questions(const Predictor& predictor) : predictor_(predictor) {}

  // `asked` is what ResolveQuery made of the prediction's query.
  absl::Status Add(Triple asked, v1::LinkPrediction& prediction) {
    if (asked.relation != links::kAsked) RETURN_IF_ERROR(predictor_.CheckRelation(asked.relation));
    for (const int32_t entity : {asked.head, asked.tail}) {
      if (entity == links::kAsked) continue;
      RETURN_IF_ERROR(predictor_.CheckEntity(entity));
      if (!predictor_.IsStranger(entity)) continue;
      ASSIGN_OR_RETURN(const std::string note, predictor_.NoteOn(entity));
      absl::StrAppend(prediction.mutable_note(), prediction.note().empty() ? "" : " ", note);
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

absl::Status AddPredictions(const Call& call, std::shared_ptr<const Predictor> predictor,
                            std::span<const TripleRow> rows, int top, bool explain,
                            v1::PredictLinksResponse& response) {
  const snapshot::Snapshot& graph = predictor->graph();
  Names strangers;
  const links::EntityFinder as_stranger = [&](const std::string& name) -> std::optional<int32_t> {
    if (!predictor->model().ReadsLabels() || name.size() > kMaxNameBytes) return std::nullopt;
    return graph.entity_ids() + strangers.Add(name);
  };
  std::vector<absl::StatusOr<Triple>> asked;
  for (const TripleRow& row : rows) {
    v1::LinkPrediction& prediction = *response.add_predictions();
    prediction.set_row(response.predictions_size());
    asked.push_back(links::ResolveQuery(graph, row, *prediction.mutable_query(), as_stranger));
    RETURN_IF_ERROR(call.CheckWanted());
  }
  if (strangers.size() > 0) {
    ASSIGN_OR_RETURN(predictor, predictor->With({.strangers = strangers.all()}));
  }

  links::ResponseSize size;
  // After each step of the work.
  const auto go_on = [&](const v1::LinkPrediction& finished) {
    RETURN_IF_ERROR(size.Add(finished));
    return call.CheckWanted();
  };
  Questions questions(*predictor);
  for (size_t i = 0; i < asked.size(); ++i) {
    v1::LinkPrediction& prediction = *response.mutable_predictions(i);
    if (const absl::Status added = asked[i].ok() ? questions.Add(*asked[i], prediction) : asked[i].status();
        !added.ok()) {
      prediction.set_error(added.message());
      RETURN_IF_ERROR(go_on(prediction));
    }
  }

  const LinkModel& model = predictor->model();
  // `query` is null if relations are asked for.
  const auto answer = [&](v1::LinkPrediction& prediction, std::span<const float> scores, const Query* query) {
    const std::vector<int32_t> best = Best(scores, top);
    for (const int32_t id : best) {
      v1::Candidate& candidate = *prediction.add_candidates();
      candidate.set_name(query == nullptr ? graph.relations()[id].name : graph.Name(id));
      if (query != nullptr && graph.Description(id) != nullptr)
        candidate.set_label(graph.Description(id)->label());
      candidate.set_score(
          (query == nullptr ? model.relation_calibration : model.calibration).Probability(scores[id]));
    }
    if (best.empty()) prediction.set_error("the graph records or rules out every answer that there could be");
    if (explain && query != nullptr) {
      for (int i = 0; Reasons& reasons :
                      Explain(*predictor, *query, std::span(best).first(std::min(best.size(), kExplained))))
        *prediction.mutable_candidates(i++)->mutable_reasons() = std::move(reasons);
    }
    return go_on(prediction);
  };
  RETURN_IF_ERROR(predictor->ScoreEntities(questions.queries, [&](size_t i, std::span<float> scores) {
    return answer(*questions.query_answers[i], scores, &questions.queries[i]);
  }));
  return predictor->ScoreRelations(questions.pairs, [&](size_t i, std::span<float> scores) {
    return answer(*questions.pair_answers[i], scores, nullptr);
  });
}

}  // namespace tundish::link_prediction
