#include "common/links/evaluation.h"

#include <absl/strings/str_format.h>

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/links/frequency_scorer.h"
#include "common/links/ranking.h"
#include "common/links/relation_types.h"

namespace tundish::links {
namespace {

namespace v1 = link_prediction::v1;

// The ranks that the model and the baseline gave to the answers of the same queries.
struct Ranks {
  std::vector<double> model;
  std::vector<double> baseline;

  Ranks Where(absl::FunctionRef<bool(size_t query)> wanted) const {
    Ranks subset;
    for (size_t i = 0; i < model.size(); ++i) {
      if (!wanted(i)) continue;
      subset.model.push_back(model[i]);
      subset.baseline.push_back(baseline[i]);
    }
    return subset;
  }
};

void AddRow(std::string_view subset, const Ranks& ranks, v1::Evaluation& evaluation) {
  if (ranks.model.empty()) return;
  v1::RankingScores& row = *evaluation.add_rows();
  row.set_subset(subset);
  row.set_queries(ranks.model.size());
  row.set_mrr(MeanReciprocalRank(ranks.model));
  row.set_hits_at_1(HitsAt(1, ranks.model));
  row.set_hits_at_3(HitsAt(3, ranks.model));
  row.set_hits_at_10(HitsAt(10, ranks.model));
  row.set_baseline_mrr(MeanReciprocalRank(ranks.baseline));
}

void AddEntityRows(const TestSet& test, const Ranks& ranks, v1::Evaluation& evaluation) {
  const auto triple = [&](size_t query) { return test.file.triples[query / 2]; };
  const auto seen = [&](size_t query) {
    return std::max(triple(query).head, triple(query).tail) < test.data.seen;
  };
  AddRow("overall", ranks, evaluation);
  AddRow("tails", ranks.Where([](size_t query) { return query % 2 == 0; }), evaluation);
  AddRow("heads", ranks.Where([](size_t query) { return query % 2 == 1; }), evaluation);
  AddRow("seen entities", ranks.Where(seen), evaluation);
  AddRow("unseen entities", ranks.Where(std::not_fn(seen)), evaluation);
  const std::vector<RelationType> types = ClassifyRelations(test.data);
  for (const std::string_view type : {"1-1", "1-N", "N-1", "N-N"}) {
    AddRow(absl::StrCat(type, " relations"),
           ranks.Where([&](size_t query) { return types[triple(query).relation].name() == type; }),
           evaluation);
  }
}

void AddCaveats(const TestSet& test, v1::Evaluation& evaluation) {
  const std::vector<common::v1::RowProblem>& skipped = test.file.skipped;
  evaluation.mutable_skipped_rows()->Add(skipped.begin(),
                                         skipped.begin() + std::min<size_t>(skipped.size(), kMaxAnswers));
  if (!skipped.empty())
    evaluation.add_notes(
        absl::StrCat("The scores leave out ", Counted(skipped.size(), "row"), " of the file."));
  const AnswerIndex valid({test.data.valid});
  if (const auto shared =
          std::ranges::count_if(test.file.triples, [&](const Triple& t) { return valid.Contains(t); })) {
    evaluation.add_notes(absl::StrCat("The model's settings were chosen on ", shared,
                                      " of these triples, which flatters its scores."));
  }
}

}  // namespace

absl::StatusOr<TestSet> ReadTestSet(const LinkData& data, int graph_revision, const Table& table) {
  TestSet test{data, graph_revision};
  ASSIGN_OR_RETURN(test.file, NumberTriples(table, test.data));
  const std::vector<Triple>& triples = test.file.triples;
  const AnswerIndex train({data.train});
  const auto trained_on = [&](const Triple& triple) { return train.Contains(triple); };
  const auto first = std::ranges::find_if(triples, trained_on);
  if (first == triples.end()) return test;
  return InvalidArgument(
      "the model was trained on ", std::ranges::count_if(triples, trained_on), " of the ",
      Counted(triples.size(), "triple"), " in ", table.source(), ", such as row ",
      test.file.source_rows[first - triples.begin()], ": ", Quoted(test.data.entities[first->head]), ", ",
      Quoted(test.data.relations[first->relation]), ", ", Quoted(test.data.entities[first->tail]),
      ". Test on triples that were not in the graph at revision ", graph_revision);
}

absl::StatusOr<v1::Evaluation> Evaluate(const Scorer& scorer, const TestSet& test,
                                        const std::function<void(double)>& progress) {
  const std::vector<Triple>& triples = test.file.triples;
  const AnswerIndex known({test.data.train, test.data.valid, triples});
  const FrequencyScorer counting(test.data);
  Ranks entities;
  ASSIGN_OR_RETURN(entities.model, RankEntities(scorer, triples, known, progress));
  ASSIGN_OR_RETURN(entities.baseline, RankEntities(counting, triples, known));
  Ranks relations;
  if (scorer.RanksRelations()) {
    ASSIGN_OR_RETURN(relations.model, RankRelations(scorer, triples, known));
    ASSIGN_OR_RETURN(relations.baseline, RankRelations(counting, triples, known));
  }

  v1::Evaluation evaluation;
  evaluation.set_graph_revision(test.graph_revision);
  AddEntityRows(test, entities, evaluation);
  AddRow("relation queries", relations, evaluation);
  AddCaveats(test, evaluation);
  return evaluation;
}

absl::Status EvaluateAndFinish(const Scorer& scorer, const TestSet& test, int version, std::string_view file,
                               jobs::JobRun& run) {
  ASSIGN_OR_RETURN(v1::Evaluation evaluation,
                   Evaluate(scorer, test, [&](double done) { run.Report(done, "ranking"); }));
  evaluation.set_model_version(version);
  const v1::RankingScores& overall = evaluation.rows(0);
  jobs::Outcome outcome{absl::StrFormat("version %d has an MRR of %.3f on %s; the baseline has %.3f", version,
                                        overall.mrr(), file, overall.baseline_mrr())};
  outcome.result.PackFrom(evaluation);
  return run.Finish([&](store::Transaction&) { return outcome; });
}

}  // namespace tundish::links
