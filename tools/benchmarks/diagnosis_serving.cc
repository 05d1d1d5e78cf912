// Diagnosing through gRPC and the command line: one case, a batch, and graphs of 2,000 causes.
#include "common/base/status.h"
#include "common/table/csv_writer.h"
#include "common/table_readers/read_table.h"
#include "services/diagnosis/graph/noisy_or.h"
#include "tests/services/diagnosis/examples.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/benchmark.h"
#include "tundish/diagnosis/v1/diagnosis.pb.h"

namespace tundish::bench {
namespace {

namespace v1 = diagnosis::v1;
using Records = std::vector<common::v1::Record>;

// The median call with one case each, plain and explained, and all of them in one call.
absl::Status TimeCalls(const test::Stack& stack, const std::string& model, const std::string& what,
                       const Records& cases) {
  ASSIGN_OR_RETURN(const client::Client client, stack.Connect("diagnosis"));
  v1::DiagnoseRequest request;
  request.set_model(model);
  request.set_top(5);
  v1::DiagnoseResponse response;
  for (const bool explain : {false, true}) {
    request.set_explain(explain);
    size_t next = 0;
    ASSIGN_OR_RETURN(const double seconds, MedianSeconds(explain ? 21 : 101, [&] {
                       request.clear_cases();
                       *request.add_cases() = cases[next++];
                       return client.Call(request, response);
                     }));
    Report({.what = what + (explain ? ": one case with its reasons" : ": one case"),
            .unit = "ms",
            .tundish = 1e3 * seconds});
  }
  request.set_explain(false);
  request.mutable_cases()->Assign(cases.begin(), cases.end());
  ASSIGN_OR_RETURN(const double seconds, Seconds([&] { return client.Call(request, response); }));
  for (const v1::Diagnosis& answer : response.diagnoses()) {
    if (!answer.error().empty()) return absl::InternalError(answer.error());
  }
  Report({.what = absl::StrCat(what, ": a batch of ", cases.size(), ", ",
                               std::ranges::count(response.diagnoses(), true, &v1::Diagnosis::approximate),
                               " approximate"),
          .unit = "cases/s",
          .tundish = cases.size() / seconds,
          .higher_is_better = true});
  return absl::OkStatus();
}

absl::Status Plates(const test::Stack& stack) {
  const std::string file = test::DataPath("diagnosis/steel_plates.csv.gz");
  ASSIGN_OR_RETURN(const double training, Seconds([&] {
                     return stack.Run({"diagnosis", "train", "plates", file, "--cause", "fault"}).status();
                   }));
  Report({.what = "plates: `diagnosis train`", .unit = "s", .tundish = training});
  ASSIGN_OR_RETURN(const Table table, table_readers::ReadTableFile(file));
  std::mt19937 random(table.rows());
  Records cases(table.rows() - 1);
  for (int row = 1; row < table.rows(); ++row) {
    for (int c = 0; table.Cell(0, c) != "fault"; ++c) {
      if (random() % 2 == 0)
        (*cases[row - 1].mutable_numbers())[table.Cell(0, c)] = std::stod(std::string(table.Cell(row, c)));
    }
  }
  RETURN_IF_ERROR(TimeCalls(stack, "plates", "plates, half hidden", cases));
  ASSIGN_OR_RETURN(const double command, Seconds([&] {
                     return stack.Run({"diagnosis", "predict", "plates", file, "--format", "csv"}).status();
                   }));
  Report({.what = "plates: `diagnosis predict` of the whole file", .unit = "s", .tundish = command});
  return absl::OkStatus();
}

// One fault, with most of the signs that it shows, and ten that are absent.
diagnosis::Observation DrawCase(const diagnosis::FaultGraph& graph, std::mt19937& random) {
  const std::vector<float> whole = test::DrawFault(graph, random() % graph.causes(), random);
  diagnosis::Observation seen{std::vector<float>(graph.nodes(), NAN)};
  for (int sign = graph.causes(); sign < graph.nodes(); ++sign) {
    const double chance = whole[sign] == 1 ? 0.75 : 10.0 / (graph.nodes() - graph.causes());
    if (std::bernoulli_distribution(chance)(random) && !graph.Parents(sign).empty())
      seen.signs[sign] = whole[sign];
  }
  return seen;
}

absl::Status LargeGraph(const test::Stack& stack, int signs) {
  const std::string name = absl::StrCat("faults-", signs),
                    what = absl::StrCat("2,000 simulated causes, ", signs, " signs");
  std::mt19937 random(signs);
  const diagnosis::stored::FaultGraph stored = test::RandomFaultGraph(2000, signs, 6, random);
  ASSIGN_OR_RETURN(const Table triples, test::TriplesOf(stored));
  RETURN_IF_ERROR(WritePrivateFile(stack.folder() / name, ToCsv(triples)));
  RETURN_IF_ERROR(stack.Run({"graph", "import", name, stack.folder() / name}).status());
  ASSIGN_OR_RETURN(const double training, Seconds([&] {
                     return stack.Run({"diagnosis", "train", name, "--graph", name}).status();
                   }));
  Report({.what = what + ": `diagnosis train`", .unit = "s", .tundish = training});

  ASSIGN_OR_RETURN(const diagnosis::FaultGraph graph, diagnosis::FaultGraph::Load(stored));
  const diagnosis::NoisyOrReasoner exact(graph), approximate(graph, 0);
  Records cases(200);
  std::vector<double> errors;
  for (common::v1::Record& record : cases) {
    const diagnosis::Observation seen = DrawCase(graph, random);
    for (int sign = 0; sign < graph.nodes(); ++sign) {
      if (!std::isnan(seen.signs[sign]))
        (*record.mutable_numbers())[absl::StrCat("sign ", sign)] = seen.signs[sign];
    }
    ASSIGN_OR_RETURN(const diagnosis::Belief right, exact.Infer(seen));
    ASSIGN_OR_RETURN(const diagnosis::Belief near, approximate.Infer(seen));
    double error = 0;
    for (size_t i = 0; i < right.chances.size(); ++i)
      error = std::max(error, std::abs(right.chances[i].probability - near.chances[i].probability));
    if (right.exact) errors.push_back(error);
  }
  Report(
      {.what = what + ": the approximation's greatest error in the median case", .tundish = Median(errors)});
  Report({.what = what + ": the same in the worst case", .tundish = std::ranges::max(errors)});
  return TimeCalls(stack, name, what, cases);
}

absl::Status Serving() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "graph", "diagnosis"}));
  RETURN_IF_ERROR(Plates(*stack));
  RETURN_IF_ERROR(LargeGraph(*stack, 3000));
  return LargeGraph(*stack, 300);
}

const bool registered = Register("diagnosis-serving", Serving);

}  // namespace
}  // namespace tundish::bench
