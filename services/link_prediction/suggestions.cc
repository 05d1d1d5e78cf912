#include "services/link_prediction/suggestions.h"

#include <map>

#include "common/base/status.h"
#include "services/link_prediction/reasons.h"

namespace tundish::link_prediction {
namespace {

constexpr size_t kMostQueries = 20'000, kAnswersAQuery = 5;
// For each recorded answer, if a graph lacks one fact in ten.
constexpr double kMissingAnswers = 1.0 / 9;

struct Asked {
  Query query;
  int recorded;
};

// Each end of a recorded fact, those with the most answers first.
std::vector<Asked> QueriesOf(const Predictor& predictor, std::optional<snapshot::RelationId> relation) {
  const rules::FactIndex& facts = predictor.blend().facts();
  std::vector<Asked> all;
  for (int32_t entity = 0; entity < facts.entities(); ++entity) {
    for (const rules::FactIndex::Fan& fan : facts.FansOf(entity)) {
      const Triple ids = predictor.InIds({entity, fan.step / 2, entity});
      if (relation.value_or(ids.relation) == ids.relation)
        all.push_back({ids.Ask(fan.step % 2 == 1), static_cast<int>(facts.EndsOf(fan).size())});
    }
  }
  std::ranges::stable_sort(all, std::greater(), &Asked::recorded);
  return all;
}

}  // namespace

absl::StatusOr<v1::Suggestions> Suggest(const Predictor& predictor,
                                        std::optional<snapshot::RelationId> relation, size_t count,
                                        absl::FunctionRef<void(double done)> progress) {
  v1::Suggestions result;
  result.set_graph_revision(predictor.graph().revision());
  if (!predictor.model().caution.empty()) result.add_notes(predictor.model().caution);
  const std::vector<Asked> asked = QueriesOf(predictor, relation);
  if (asked.size() > kMostQueries)
    result.add_notes(absl::StrCat("Of ", asked.size(), " pairs of an entity and a relation, the ",
                                  kMostQueries,
                                  " with the most facts were searched. Name a relation to search others."));
  std::vector<Query> queries;
  std::ranges::transform(asked | std::views::take(kMostQueries), std::back_inserter(queries), &Asked::query);

  // How often each would be expected among the missing answers: the mean over its two ends.
  std::map<Triple, double> expected;
  RETURN_IF_ERROR(predictor.ScoreEntities(queries, [&](size_t i, std::span<float> scores) {
    for (const int32_t answer : Best(scores, kAnswersAQuery))
      expected[Triple::Of(queries[i], answer)] +=
          kMissingAnswers * asked[i].recorded * predictor.model().calibration.Probability(scores[answer]) / 2;
    progress((i + 1.0) / queries.size());
    return absl::OkStatus();
  }));
  std::vector<std::pair<Triple, double>> ranked(expected.begin(), expected.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<Triple, double>::second);
  for (const auto& [fact, times] : ranked | std::views::take(count)) {
    v1::Suggestion& suggestion = *result.add_suggestions();
    links::FillFact(predictor.graph(), fact, *suggestion.mutable_fact());
    suggestion.set_probability(-std::expm1(-times));
    *suggestion.mutable_reasons() = Explain(predictor, fact.Ask(false), {&fact.tail, 1})[0];
  }
  return result;
}

}  // namespace tundish::link_prediction
