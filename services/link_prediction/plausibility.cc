#include "services/link_prediction/plausibility.h"

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/name_search.h"

namespace tundish::link_prediction {
namespace {

// Facts that came after training are judged one by one.
constexpr size_t kMostNewFacts = 2'000;

struct Scored {
  // In the graph's ids.
  Triple fact;
  double plausibility = 1;
  bool held_out = true;
};

// Of the facts that the model was trained on, by their ids.
absl::flat_hash_map<Triple, float> StoredScores(const Predictor& predictor) {
  const LinkModel& model = predictor.model();
  absl::flat_hash_map<Triple, float> scores(model.data.train.size());
  for (size_t i = 0; i < model.data.train.size(); ++i)
    scores.emplace(predictor.InIds(model.data.train[i]), model.plausibilities[i]);
  return scores;
}

// Asks for both ends of each, of a model that reads only the facts that it was trained on.
absl::Status ScoreUntrained(const Call& call, const Predictor& predictor, std::span<Scored* const> all) {
  if (all.empty()) return absl::OkStatus();
  std::shared_ptr<const Predictor> as_trained;
  if (predictor.graph().revision() != predictor.model().graph_revision) {
    ASSIGN_OR_RETURN(as_trained, predictor.With({.as_trained = true}));
  }
  std::vector<Triple> facts;
  std::ranges::transform(all, std::back_inserter(facts), &Scored::fact);
  const std::vector<Query> queries = links::BothEnds(facts);
  return (as_trained == nullptr ? predictor : *as_trained)
      .ScoreEntities(queries, [&](size_t i, std::span<float> scores) {
        all[i / 2]->plausibility *= std::sqrt(
            predictor.model().calibration.Probability(scores[facts[i / 2].Answer(queries[i].wants_head)]));
        return call.CheckWanted();
      });
}

absl::Status Check(const Predictor& predictor, Triple fact) {
  RETURN_IF_ERROR(predictor.CheckRelation(fact.relation));
  RETURN_IF_ERROR(predictor.CheckEntity(fact.head));
  return predictor.CheckEntity(fact.tail);
}

absl::StatusOr<Triple> Resolve(const Predictor& predictor, const TripleRow& row) {
  if (row.head.empty() || row.relation.empty() || row.tail.empty())
    return InvalidArgument("give a head, a relation and a tail");
  Triple fact;
  ASSIGN_OR_RETURN(fact.head, snapshot::Resolve(predictor.graph(), row.head));
  ASSIGN_OR_RETURN(fact.relation, snapshot::ResolveRelation(predictor.graph(), row.relation));
  ASSIGN_OR_RETURN(fact.tail, snapshot::Resolve(predictor.graph(), row.tail));
  RETURN_IF_ERROR(Check(predictor, fact));
  return fact;
}

void Fill(const Predictor& predictor, const Scored& scored, v1::ScoredTriple& shown) {
  links::FillFact(predictor.graph(), scored.fact, *shown.mutable_fact());
  shown.set_plausibility(scored.plausibility);
  shown.set_held_out(scored.held_out);
}

}  // namespace

absl::Status ScoreRows(const Call& call, const Predictor& predictor, std::span<const TripleRow> rows,
                       v1::ScoreTriplesResponse& response) {
  const absl::flat_hash_map<Triple, float> stored = StoredScores(predictor);
  std::vector<std::optional<Scored>> scored(rows.size());
  std::vector<Scored*> untrained;
  for (size_t i = 0; i < rows.size(); ++i) {
    RETURN_IF_ERROR(call.CheckWanted());
    v1::ScoredTriple& shown = *response.add_triples();
    shown.set_row(i + 1);
    const absl::StatusOr<Triple> fact = Resolve(predictor, rows[i]);
    if (!fact.ok()) {
      shown.set_error(fact.status().message());
    } else if (const auto found = stored.find(*fact); found != stored.end()) {
      scored[i] = {*fact, found->second, predictor.model().facts_were_held_out};
    } else {
      untrained.push_back(&scored[i].emplace(*fact));
    }
  }
  RETURN_IF_ERROR(ScoreUntrained(call, predictor, untrained));
  links::ResponseSize size;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (const std::optional<Scored>& one = scored[i]) Fill(predictor, *one, *response.mutable_triples(i));
    RETURN_IF_ERROR(size.Add(response.triples(i)));
  }
  return absl::OkStatus();
}

absl::Status ListDoubtful(const Call& call, const Predictor& predictor, size_t count,
                          v1::ScoreTriplesResponse& response) {
  const absl::flat_hash_map<Triple, float> stored = StoredScores(predictor);
  std::vector<Scored> all;
  all.reserve(predictor.graph().fact_count());
  std::vector<Scored*> untrained;
  int left_out = 0;
  for (const Triple& fact : links::TriplesOf(predictor.graph())) {
    if (const auto found = stored.find(fact); found != stored.end()) {
      all.push_back({fact, found->second, predictor.model().facts_were_held_out});
    } else if (untrained.size() < kMostNewFacts && Check(predictor, fact).ok()) {
      untrained.push_back(&all.emplace_back(fact));
    } else {
      ++left_out;
    }
  }
  RETURN_IF_ERROR(ScoreUntrained(call, predictor, untrained));
  const auto end = all.begin() + std::min(count, all.size());
  std::ranges::partial_sort(all, end, {},
                            [](const Scored& one) { return std::pair(one.plausibility, one.fact); });
  for (const Scored& one : std::span(all.begin(), end)) {
    v1::ScoredTriple& shown = *response.add_triples();
    shown.set_row(response.triples_size());
    Fill(predictor, one, shown);
  }
  if (left_out > 0)
    response.add_notes(
        absl::StrCat(Counted(left_out, "fact"), " that came after training went unjudged; train again."));
  if (!predictor.model().facts_were_held_out)
    response.add_notes(
        "The model judges facts that it was trained on, so it finds only the plainest errors.");
  return absl::OkStatus();
}

}  // namespace tundish::link_prediction
