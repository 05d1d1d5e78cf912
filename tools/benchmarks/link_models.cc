// Link models on real graphs, with default settings and through the running services: test MRR beside the
// baseline's, training time, and the time of an answer that uses the model.
#include <google/protobuf/util/json_util.h>

#include <set>

#include "common/base/status.h"
#include "common/table_readers/read_table.h"
#include "tools/benchmarks/benchmark.h"
#include "tools/benchmarks/job_cost.h"
#include "tools/benchmarks/link_sets.h"

namespace tundish::bench {
namespace {

namespace v1 = link_prediction::v1;

constexpr int kCalls = 100;

struct Set {
  std::string name;
  std::optional<double> least_mrr;
  // Whether its tails have causes.
  bool causal = false;
  std::vector<std::string> flags;
};

absl::StatusOr<std::unique_ptr<test::Stack>> StartStack() {
  return test::Stack::Start({"--only", "graph,link_prediction"});
}

absl::Status TrainAndTest(const test::Stack& stack, const Set& set) {
  ASSIGN_OR_RETURN(const LinkScores scores, TrainAndEvaluateSet(stack, set.name, set.flags));
  for (const v1::RankingScores& row : scores.evaluation.rows()) {
    if (row.subset() != "overall" && row.subset() != "unseen entities") continue;
    Report({.what = absl::StrCat(set.name, ": test MRR, ", row.subset()),
            .tundish = row.mrr(),
            .peer_name = "counting answers",
            .peer = row.baseline_mrr(),
            .higher_is_better = true,
            .bound = row.subset() == "overall" ? set.least_mrr : std::nullopt});
  }
  Report({.what = set.name + ": training", .unit = "s", .tundish = scores.training_seconds});
  return absl::OkStatus();
}

// `call` gets a row of `facts`.
absl::Status ReportLatency(const std::string& what, const Table& facts,
                           absl::FunctionRef<absl::Status(int row)> call) {
  std::mt19937 random(1);
  std::vector<double> seconds(kCalls);
  for (double& taken : seconds) {
    ASSIGN_OR_RETURN(taken, Seconds([&] { return call(random() % facts.rows()); }));
  }
  Report({.what = what + ", median", .unit = "us", .tundish = 1e6 * Median(seconds)});
  return absl::OkStatus();
}

absl::Status TimeAnswers(const test::Stack& stack, const Set& set) {
  ASSIGN_OR_RETURN(const client::Client service, stack.Connect("link_prediction"));
  ASSIGN_OR_RETURN(const Table facts, table_readers::ReadTableFile(LinkFile(set.name, "train")));
  RETURN_IF_ERROR(ReportLatency(set.name + ": 10 heads for a query, with reasons", facts, [&](int row) {
    v1::PredictLinksRequest request;
    request.set_graph(set.name);
    graph::v1::Triple& query = *request.add_queries();
    query.set_relation(facts.Cell(row, 1));
    query.set_tail(facts.Cell(row, 2));
    v1::PredictLinksResponse response;
    RETURN_IF_ERROR(service.Call(request, response));
    return response.predictions(0).error().empty() ? absl::OkStatus()
                                                   : absl::InternalError(response.predictions(0).error());
  }));
  if (!set.causal) return absl::OkStatus();
  return ReportLatency(set.name + ": causes, 3 of them inferred", facts, [&](int row) {
    v1::FindRootCausesRequest request;
    request.set_graph(set.name);
    request.set_defect(facts.Cell(row, 2));
    v1::FindRootCausesResponse response;
    RETURN_IF_ERROR(service.Call(request, response));
    return response.model_version() > 0 ? absl::OkStatus()
                                        : absl::InternalError(absl::StrJoin(response.notes(), " "));
  });
}

absl::Status Measure(const std::vector<Set>& sets) {
  ASSIGN_OR_RETURN(const auto stack, StartStack());
  for (const Set& set : sets) {
    RETURN_IF_ERROR(TrainAndTest(*stack, set));
    RETURN_IF_ERROR(TimeAnswers(*stack, set));
  }
  return absl::OkStatus();
}

// All of a set's triples, dealt 80/10/10 five times.
absl::Status FreshSplits(const std::string& set, double least_mrr) {
  ASSIGN_OR_RETURN(const auto stack, StartStack());
  std::vector<Triple> all;
  for (const char* part : {"train", "valid", "test"}) {
    ASSIGN_OR_RETURN(const std::vector<Triple> triples, ReadLinkFile(set, part));
    all.insert(all.end(), triples.begin(), triples.end());
  }
  constexpr int kSplits = 5;
  double sum = 0;
  for (int split = 1; split <= kSplits; ++split) {
    std::ranges::shuffle(all, std::mt19937(split));
    const std::array<std::string, 3> files = {stack->folder() / "train.tsv", stack->folder() / "valid.tsv",
                                              stack->folder() / "test.tsv"};
    const size_t tenth = all.size() / 10;
    RETURN_IF_ERROR(WriteTriples(files[0], std::span(all).subspan(2 * tenth)));
    RETURN_IF_ERROR(WriteTriples(files[1], std::span(all).first(tenth)));
    RETURN_IF_ERROR(WriteTriples(files[2], std::span(all).subspan(tenth, tenth)));
    ASSIGN_OR_RETURN(const LinkScores scores, TrainAndEvaluate(*stack, absl::StrCat("split-", split), files));
    Report({.what = absl::StrCat(set, ": test MRR, split ", split), .tundish = scores.mrr()});
    sum += scores.mrr();
  }
  Report(
      {.what = set + ": their mean", .tundish = sum / kSplits, .higher_is_better = true, .bound = least_mrr});
  return absl::OkStatus();
}

absl::Status AgainstPyTorch() {
  const std::string set = "fb15k-237";
  ASSIGN_OR_RETURN(const double peer, PeerMrr(set, "ComplEx-N3", 600, 2));
  Report({.what = "ComplEx-N3 in PyTorch, test MRR after ten minutes", .tundish = peer});
  return Measure({{set, std::max(peer, 0.38), false, {"--no-labels", "--time-budget", "290s"}}});
}

// One of the ends of a twentieth of the facts is replaced by a random entity.
absl::Status CorruptedFacts() {
  ASSIGN_OR_RETURN(std::vector<Triple> facts, ReadLinkFile("umls", "train"));
  std::set<Triple> known;
  for (const char* part : {"train", "valid", "test"}) {
    ASSIGN_OR_RETURN(const std::vector<Triple> triples, ReadLinkFile("umls", part));
    known.insert(triples.begin(), triples.end());
  }
  std::mt19937 random(1);
  std::ranges::shuffle(facts, random);
  const size_t wrong = facts.size() / 20;
  for (Triple& fact : std::span(facts).first(wrong)) {
    for (const Triple right = fact; !known.insert(fact).second;) {
      fact = right;
      fact[2 * (random() % 2)] = std::next(known.begin(), random() % known.size())->at(2 * (random() % 2));
    }
  }
  ASSIGN_OR_RETURN(const auto stack, StartStack());
  const std::string file = stack->folder() / "facts.tsv";
  RETURN_IF_ERROR(WriteTriples(file, facts));
  RETURN_IF_ERROR(stack->Run({"graph", "import", "g", file}).status());
  RETURN_IF_ERROR(stack->Run({"links", "train", "g"}).status());
  ASSIGN_OR_RETURN(const std::string json, stack->Run({"--format", "json", "links", "score", "g", file}));
  v1::ScoreTriplesResponse scored;
  RETURN_IF_ERROR(google::protobuf::util::JsonStringToMessage(json, &scored));
  double ordered = 0;
  for (size_t bad = 0; bad < wrong; ++bad) {
    for (size_t good = wrong; good < facts.size(); ++good) {
      const double gap = scored.triples(good).plausibility() - scored.triples(bad).plausibility();
      ordered += gap > 0 ? 1 : gap == 0 ? 0.5 : 0;
    }
  }
  Report({.what = "umls, 5 % of its facts corrupted: AUC of plausibility",
          .tundish = ordered / wrong / (facts.size() - wrong),
          .higher_is_better = true,
          .bound = 0.9});
  return absl::OkStatus();
}

absl::Status MillionFacts() {
  ASSIGN_OR_RETURN(const auto stack, StartStack());
  ASSIGN_OR_RETURN(const GraphFile graph, SimulatedGraph(stack->folder()));
  RETURN_IF_ERROR(stack->Run({"graph", "import", "g", graph.path}).status());
  ASSIGN_OR_RETURN(const int service, stack->PidOf("link_prediction"));
  ASSIGN_OR_RETURN(const JobCost cost, CostOfJob(service, [&] {
                     return stack->Run({"links", "train", "g", "--time-budget", "4m"}).status();
                   }));
  Report({.what = "a million simulated facts, peak memory of the training job",
          .unit = "GiB",
          .tundish = cost.peak_gib,
          .bound = 4});
  Report({.what = "training with a budget of 240 s", .unit = "s", .tundish = cost.seconds});
  return absl::OkStatus();
}

const bool registered =
    Register(
        "links",
        [] {
          return Measure(
              {{"recall-causes-small", 0.26, true}, {"maintie", 0.27}, {"umls", 0.96}, {"kinship", 0.9}});
        }) &&
    Register("links-splits-recall", [] { return FreshSplits("recall-causes-small", 0.26); }) &&
    Register("links-splits-maintie", [] { return FreshSplits("maintie", 0.27); }) &&
    Register("links-recall",
             [] { return Measure({{"recall-causes", {}, true, {"--time-budget", "2m"}}}); }) &&
    Register("links-wn18rr",
             [] { return Measure({{"wn18rr", 0.52, false, {"--no-labels", "--time-budget", "2m"}}}); }) &&
    Register("links-fb15k-237", AgainstPyTorch) && Register("links-corrupted", CorruptedFacts) &&
    Register("links-million", MillionFacts);

}  // namespace
}  // namespace tundish::bench
