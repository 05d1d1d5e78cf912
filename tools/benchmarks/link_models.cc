// Link models on real graphs, with default settings and through the running services: test MRR beside the
// baseline's, training time, and the time of an answer that uses the model.
#include <google/protobuf/util/json_util.h>

#include "common/base/status.h"
#include "common/table_readers/read_table.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/benchmark.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::bench {
namespace {

namespace v1 = link_prediction::v1;

constexpr int kCalls = 500;

struct Set {
  std::string name;
  std::optional<double> least_mrr;
  // Whether its tails have causes.
  bool causal = false;
};

std::string FileOf(const Set& set, std::string_view part) {
  return test::DataPath(absl::StrCat("kg/", set.name, "/", part, ".tsv.gz"));
}

absl::Status TrainAndTest(const test::Stack& stack, const Set& set) {
  RETURN_IF_ERROR(stack.Run({"graph", "import", set.name, FileOf(set, "train")}).status());
  ASSIGN_OR_RETURN(const double seconds, Seconds([&] {
                     return stack.Run({"links", "train", set.name, "--valid", FileOf(set, "valid")}).status();
                   }));
  ASSIGN_OR_RETURN(const std::string json,
                   stack.Run({"--format", "json", "links", "evaluate", set.name, FileOf(set, "test")}));
  v1::Evaluation evaluation;
  RETURN_IF_ERROR(google::protobuf::util::JsonStringToMessage(json, &evaluation));
  Report({.what = set.name + ": test MRR",
          .tundish = evaluation.rows(0).mrr(),
          .peer_name = "counting answers",
          .peer = evaluation.rows(0).baseline_mrr(),
          .higher_is_better = true,
          .bound = set.least_mrr});
  Report({.what = set.name + ": training, one thread", .unit = "s", .tundish = seconds});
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
  ASSIGN_OR_RETURN(const Table facts, table_readers::ReadTableFile(FileOf(set, "train")));
  RETURN_IF_ERROR(ReportLatency(set.name + ": 10 heads for a query", facts, [&](int row) {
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
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "graph,link_prediction"}));
  for (const Set& set : sets) {
    RETURN_IF_ERROR(TrainAndTest(*stack, set));
    RETURN_IF_ERROR(TimeAnswers(*stack, set));
  }
  return absl::OkStatus();
}

const bool registered_small = Register("links", [] {
  return Measure({{"recall-causes-small", 0.17, true}, {"maintie", 0.16}, {"umls", 0.93}, {"kinship", 0.87}});
});
const bool registered_large =
    Register("links-large", [] { return Measure({{.name = "recall-causes", .causal = true}}); });

}  // namespace
}  // namespace tundish::bench
