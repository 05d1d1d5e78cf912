// Rules on real graphs, through the running services: test MRR, time and memory, and what the miner adds.
#include <absl/container/flat_hash_set.h>
#include <google/protobuf/util/json_util.h>

#include <future>

#include "common/base/status.h"
#include "common/table_readers/read_table.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/benchmark.h"
#include "tools/benchmarks/job_cost.h"
#include "tools/benchmarks/link_sets.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"
#include "tundish/reasoning_evaluator/v1/reasoning_evaluator.pb.h"

namespace tundish::bench {
namespace {

namespace v1 = reasoning_evaluator::v1;
using Triples = std::vector<Triple>;

struct Split {
  std::string name;
  Triples train, valid, test;
};

absl::StatusOr<Split> Standard(const std::string& set) {
  Split split{set};
  for (const auto& [part, triples] :
       {std::pair("train", &split.train), std::pair("valid", &split.valid), std::pair("test", &split.test)}) {
    ASSIGN_OR_RETURN(*triples, ReadLinkFile(set, part));
  }
  return split;
}

Split Dealt(std::string name, Triples all, double train_share, double valid_share) {
  std::ranges::shuffle(all, std::mt19937(all.size()));
  const auto valid = all.begin() + static_cast<int>(train_share * all.size()),
             test = valid + static_cast<int>(valid_share * all.size());
  return {std::move(name), {all.begin(), valid}, {valid, test}, {test, all.end()}};
}

struct Result {
  double mrr = 0, seconds = 0, cpu_seconds = 0, gib = 0;
};

class Bench {
 public:
  static absl::StatusOr<Bench> Start() {
    Bench bench;
    ASSIGN_OR_RETURN(bench.stack_, test::Stack::Start({"--only", "graph,reasoning_evaluator,rule_miner"}));
    ASSIGN_OR_RETURN(bench.evaluator_, bench.stack_->PidOf("reasoning_evaluator"));
    ASSIGN_OR_RETURN(bench.miner_, bench.stack_->PidOf("rule_miner"));
    return bench;
  }

  absl::StatusOr<Result> Mine(const Split& split, std::vector<std::string> flags = {}) const {
    for (const auto& [part, triples] : {std::pair("train", &split.train), std::pair("valid", &split.valid),
                                        std::pair("test", &split.test)}) {
      RETURN_IF_ERROR(WriteTriples(stack_->folder() / part, *triples));
    }
    RETURN_IF_ERROR(stack_->Run({"graph", "import", split.name, stack_->folder() / "train"}).status());
    flags.insert(flags.begin(), {"rules", "mine", split.name, "--valid", stack_->folder() / "valid"});
    Result result{.cpu_seconds = -CpuSeconds()};
    ASSIGN_OR_RETURN(const JobCost cost, CostOfJob(evaluator_, [&] { return stack_->Run(flags).status(); }));
    result.seconds = cost.seconds;
    result.gib = cost.peak_gib;
    result.cpu_seconds += CpuSeconds();
    ASSIGN_OR_RETURN(const std::string json, stack_->Run({"--format", "json", "rules", "evaluate", split.name,
                                                          stack_->folder() / "test"}));
    link_prediction::v1::Evaluation evaluation;
    RETURN_IF_ERROR(google::protobuf::util::JsonStringToMessage(json, &evaluation));
    result.mrr = evaluation.rows(0).mrr();
    return result;
  }

  // Ten answers to each of the first test triples' two queries, a call for each.
  absl::Status TimeQueries(const Split& split, std::optional<double> most_ms) const {
    ASSIGN_OR_RETURN(const client::Client service, stack_->Connect("reasoning_evaluator"));
    v1::PredictByRulesRequest batch;
    for (const int proofs : {0, 1}) {
      std::vector<double> seconds;
      for (size_t i = 0; i <= 2 * std::min<size_t>(split.test.size() - 1, 500); ++i) {
        v1::PredictByRulesRequest request;
        request.set_graph(split.name);
        request.set_proofs(proofs);
        graph::v1::Triple& query = *request.add_queries();
        query.set_relation(split.test[i / 2][1]);
        i % 2 == 0 ? query.set_head(split.test[i / 2][0]) : query.set_tail(split.test[i / 2][2]);
        v1::PredictByRulesResponse response;
        ASSIGN_OR_RETURN(const double taken, Seconds([&] { return service.Call(request, response); }));
        // The first call loads the rules, and an entity that the graph lacks is refused.
        if (i == 0 || !response.predictions(0).error().empty()) continue;
        seconds.push_back(taken);
        if (proofs == 1) batch.MergeFrom(request);
      }
      Report({.what = split.name + (proofs == 0 ? ": mean query over gRPC" : ": the same with proofs"),
              .unit = "ms",
              .tundish = 1e3 * std::reduce(seconds.begin(), seconds.end()) / seconds.size(),
              .bound = proofs == 0 ? most_ms : std::nullopt});
    }
    v1::PredictByRulesResponse answers;
    const double before = test::CpuSecondsOf(evaluator_);
    RETURN_IF_ERROR(service.Call(batch, answers));
    Report({.what = split.name + ": a query with proofs, in one call for all",
            .unit = "CPU ms",
            .tundish = 1e3 * (test::CpuSecondsOf(evaluator_) - before) / batch.queries_size(),
            .bound = most_ms});
    return absl::OkStatus();
  }

  double EvaluatorGib() const { return test::StatusNumber(evaluator_, "VmHWM") / 1048576.0; }

 private:
  // Once the last worker has been reaped.
  double CpuSeconds() const {
    while (!test::ChildrenOf(evaluator_).empty()) absl::SleepFor(absl::Milliseconds(50));
    absl::SleepFor(absl::Milliseconds(500));
    return test::CpuSecondsOf(evaluator_) + test::CpuSecondsOf(miner_);
  }

  std::unique_ptr<test::Stack> stack_;
  int evaluator_ = 0, miner_ = 0;
};

void ReportResult(const std::string& what, const Result& result, std::optional<double> least_mrr = {},
                  std::optional<double> most_cpu = {}) {
  Report({.what = what + ": test MRR", .tundish = result.mrr, .higher_is_better = true, .bound = least_mrr});
  Report({.what = what + absl::StrFormat(": mining, in %.0f s", result.seconds),
          .unit = "CPU s",
          .tundish = result.cpu_seconds,
          .bound = most_cpu});
}

absl::Status Defaults(const std::string& set, double least_mrr, std::optional<double> most_ms = {}) {
  ASSIGN_OR_RETURN(const Bench bench, Bench::Start());
  ASSIGN_OR_RETURN(const Split split, Standard(set));
  ASSIGN_OR_RETURN(const Result result, bench.Mine(split));
  ReportResult(set, result, least_mrr);
  RETURN_IF_ERROR(bench.TimeQueries(split, most_ms));
  Report({.what = set + ": peak memory, of mining and of serving together",
          .unit = "GiB",
          .tundish = result.gib + bench.EvaluatorGib(),
          .bound = 2});
  return absl::OkStatus();
}

// All triples, dealt 50/20/30 at random.
absl::Status PaperSplit(const std::string& set, double published, std::vector<std::string> flags) {
  ASSIGN_OR_RETURN(const Bench bench, Bench::Start());
  ASSIGN_OR_RETURN(Split whole, Standard(set));
  for (const Triples* part : {&whole.valid, &whole.test})
    whole.train.insert(whole.train.end(), part->begin(), part->end());
  ASSIGN_OR_RETURN(const Result result,
                   bench.Mine(Dealt(set, std::move(whole.train), 0.5, 0.2), std::move(flags)));
  Report({.what = set + ", split 50/20/30: test MRR",
          .tundish = result.mrr,
          .peer_name = "the paper",
          .peer = published,
          .higher_is_better = true});
  return absl::OkStatus();
}

// Sampling gets as many rounds as fit the time that the miner's three took.
absl::Status WhatTheMinerAdds(const std::string& set, std::optional<double> least_mrr,
                              std::optional<double> most_cpu) {
  ASSIGN_OR_RETURN(const Bench bench, Bench::Start());
  ASSIGN_OR_RETURN(const Split split, Standard(set));
  ASSIGN_OR_RETURN(const Result first, bench.Mine(split, {"--rounds", "0"}));
  ReportResult(set + ", the first round alone", first, least_mrr, most_cpu);
  ASSIGN_OR_RETURN(const Result with, bench.Mine(split));
  ReportResult(set + ", 3 rounds with the miner", with);
  const int rounds = std::clamp<int>(std::lround(with.cpu_seconds / first.cpu_seconds) - 1, 1, 20);
  ASSIGN_OR_RETURN(const Result without,
                   bench.Mine(split, {"--without-miner", "--rounds", absl::StrCat(rounds)}));
  ReportResult(absl::StrCat(set, ", ", rounds, " rounds of sampling"), without);
  return absl::OkStatus();
}

// The small plant is the neighbourhood of one entity, and the large one all facts that share no entity with
// it.
absl::Status WhatAPoolAdds() {
  constexpr size_t kSmallEntities = 1'500;
  ASSIGN_OR_RETURN(const Bench bench, Bench::Start());
  ASSIGN_OR_RETURN(const Split whole, Standard("wn18rr"));
  absl::flat_hash_set<std::string> inside = {whole.train[0][0]};
  for (size_t before = 0;
       inside.size() < kSmallEntities && std::exchange(before, inside.size()) < inside.size();) {
    for (const auto& [head, relation, tail] : whole.train) {
      if (inside.size() < kSmallEntities && (inside.contains(head) || inside.contains(tail)))
        inside.insert({head, tail});
    }
  }
  Triples small, large;
  for (const Triple& fact : whole.train) {
    if (inside.contains(fact[0]) == inside.contains(fact[2]))
      (inside.contains(fact[0]) ? small : large).push_back(fact);
  }
  RETURN_IF_ERROR(
      bench.Mine(Dealt("large", large, 0.96, 0.03), {"--pool", "shared", "--rounds", "1"}).status());
  const Split split = Dealt("small", small, 0.7, 0.1);
  ASSIGN_OR_RETURN(const Result alone, bench.Mine(split));
  ASSIGN_OR_RETURN(const Result pooled, bench.Mine(split, {"--pool", "shared"}));
  Report({.what = absl::StrCat(small.size(), " facts in a pool with ", large.size(), ": test MRR"),
          .tundish = pooled.mrr,
          .peer_name = "alone",
          .peer = alone.mrr,
          .higher_is_better = true});
  return absl::OkStatus();
}

const bool registered[] = {Register("rules",
                                    [] {
                                      RETURN_IF_ERROR(Defaults("recall-causes-small", 0.14));
                                      RETURN_IF_ERROR(Defaults("umls", 0.95));
                                      return Defaults("kinship", 0.75);
                                    }),
                           Register("rules-wn18rr", [] { return Defaults("wn18rr", 0.5, 0.7); }),
                           Register("rules-fb15k-237", [] { return Defaults("fb15k-237", 0.36); }),
                           Register("rules-paper-split",
                                    [] {
                                      RETURN_IF_ERROR(PaperSplit("wn18rr", 0.450, {}));
                                      return PaperSplit("fb15k-237", 0.329, {"--rounds", "0"});
                                    }),
                           Register("rules-miner",
                                    [] {
                                      RETURN_IF_ERROR(WhatTheMinerAdds("maintie", {}, {}));
                                      return WhatTheMinerAdds("wn18rr", 0.487, 48);
                                    }),
                           Register("rules-pool", WhatAPoolAdds)};

}  // namespace
}  // namespace tundish::bench
