#include "services/reasoning_evaluator/predictions.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/links/queries.h"
#include "common/links/ranking.h"
#include "common/rules/conditions.h"
#include "common/snapshot/messages.h"
#include "services/reasoning_evaluator/proofs.h"

namespace tundish::reasoning_evaluator {
namespace {

// Of an answer's rules, the most confident that are searched for a proof.
constexpr size_t kRulesSearched = 12;

void AddProofs(const AppliedRules& applied, const links::Query& query, const std::vector<int32_t>& best,
               int wanted, v1::RulePrediction& prediction) {
  std::vector<std::vector<rules::Reason>> reasons = applied.reasoner().ReasonsFor(query, best);
  for (size_t i = 0; i < best.size(); ++i) {
    v1::ProvedAnswer& answer = *prediction.mutable_answers(i);
    answer.set_rule_count(reasons[i].size());
    const links::Triple fact = links::Triple::Of(query, best[i]);
    const auto end = reasons[i].begin() + std::min(reasons[i].size(), kRulesSearched);
    std::ranges::partial_sort(reasons[i], end, std::greater(), &rules::Reason::confidence);
    for (const rules::Reason& reason : std::span(reasons[i].begin(), end)) {
      if (answer.proofs_size() == wanted) break;
      AddProof(applied, rules::RuleOf(reason, query), reason.confidence, fact, *answer.mutable_proofs());
    }
  }
}

}  // namespace

absl::Status AnswerQueries(const Call& call, const AppliedRules& applied,
                           const v1::PredictByRulesRequest& request, v1::PredictByRulesResponse& response) {
  ASSIGN_OR_RETURN(const int top, BoundedCount("top", request.top(), 10, kMaxAnswers));
  ASSIGN_OR_RETURN(const int proofs,
                   BoundedCount("proofs", request.proofs(), request.has_proofs() ? 0 : 1, 5));
  ASSIGN_OR_RETURN(const Table table, Table::FromProto(request.table()));
  ASSIGN_OR_RETURN(const std::vector<links::TripleRow> rows, links::QueryRows(request.queries(), table));
  const snapshot::Snapshot& graph = applied.graph();
  response.set_graph_revision(graph.revision());
  response.set_model_version(applied.version());

  links::ResponseSize size;
  std::vector<links::Query> queries;
  std::vector<v1::RulePrediction*> asked;
  for (const links::TripleRow& row : rows) {
    RETURN_IF_ERROR(call.CheckWanted());
    v1::RulePrediction& prediction = *response.add_predictions();
    prediction.set_row(response.predictions_size());
    const absl::StatusOr<links::Triple> triple = ResolveQuery(graph, row, *prediction.mutable_query());
    if (triple.ok() && triple->relation != links::kAsked) {
      queries.push_back(triple->Ask(triple->head == links::kAsked));
      asked.push_back(&prediction);
      continue;
    }
    prediction.set_error(triple.ok() ? "rules rank heads and tails; `tundish links predict` ranks relations"
                                     : triple.status().message());
    RETURN_IF_ERROR(size.Add(prediction));
  }
  return applied.reasoner().ScoreEntities(queries, [&](size_t i, std::span<float> scores) -> absl::Status {
    const std::vector<int32_t> best =
        links::Best(scores, top, [&](int32_t entity) { return graph.Exists(entity); });
    for (const int32_t entity : best) {
      v1::ProvedAnswer& answer = *asked[i]->add_answers();
      snapshot::Fill(graph, entity, *answer.mutable_entity());
      answer.set_score(AsWritten(scores[entity]));
    }
    if (best.empty()) asked[i]->set_error("the graph records every answer that there could be");
    if (proofs > 0) AddProofs(applied, queries[i], best, proofs, *asked[i]);
    RETURN_IF_ERROR(size.Add(*asked[i]));
    return call.CheckWanted();
  });
}

}  // namespace tundish::reasoning_evaluator
