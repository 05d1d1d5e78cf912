// All posteriors of the five BIF networks, beside pyAgrum's lazy propagation. Each has one thread.
#include <sstream>

#include "common/base/status.h"
#include "common/table_readers/read_table.h"
#include "services/diagnosis/inference/bif.h"
#include "services/diagnosis/inference/junction_tree.h"
#include "tests/services/diagnosis/examples.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/benchmark.h"

namespace tundish::bench {
namespace {

constexpr int kCases = 60;

absl::Status Compare(const std::string& name) {
  ASSIGN_OR_RETURN(const std::string text,
                   table_readers::ReadTextFile(test::DataPath("diagnosis/networks/" + name + ".bif.gz")));
  ASSIGN_OR_RETURN(const diagnosis::BayesianNetwork network, diagnosis::ParseBif(text));
  const auto tree = CompileJunctionTree(network.graph, 30'000'000);
  if (tree == nullptr) return absl::InternalError(name + " is too large for a junction tree");
  std::mt19937 random(name.size());
  std::vector<std::vector<int>> cases;
  std::string lines;
  while (cases.size() < kCases)
    absl::StrAppend(&lines, absl::StrJoin(cases.emplace_back(test::DrawEvidence(network.graph, random)), " "),
                    "\n");
  std::vector<std::optional<diagnosis::Marginals>> answers(kCases);
  ASSIGN_OR_RETURN(const double seconds, MedianSeconds(3, [&] {
                     for (int i = 0; i < kCases; ++i) answers[i] = tree->Infer(cases[i]);
                     return absl::OkStatus();
                   }));

  ASSIGN_OR_RETURN(const TemporaryFolder folder, TemporaryFolder::Make());
  RETURN_IF_ERROR(WritePrivateFile(folder.path() / "network.bif", text));
  RETURN_IF_ERROR(WritePrivateFile(folder.path() / "cases", lines));
  ASSIGN_OR_RETURN(const test::Ran peer,
                   test::RunProgram({test::SourcePath("tools/benchmarks/peers/run"),
                                     test::SourcePath("tools/benchmarks/peers/posteriors.py"),
                                     folder.path() / "network.bif", folder.path() / "cases"}));
  std::istringstream theirs(peer.output);
  double peer_seconds = 0, difference = 0;
  theirs >> peer_seconds;
  for (const std::optional<diagnosis::Marginals>& ours : answers) {
    if (!ours) return absl::InternalError("evidence that was drawn from the network was called impossible");
    for (size_t v = 0; v < network.variables.size(); ++v) {
      for (double their = 0; const double probability : ours->Of(v)) {
        if (!(theirs >> their))
          return absl::InternalError(absl::StrCat("the Python peer failed: ", peer.errors));
        difference = std::max(difference, std::abs(probability - their));
      }
    }
  }
  Report({.what = name + ": all posteriors of a case",
          .unit = "µs",
          .tundish = 1e6 * seconds / kCases,
          .peer_name = "pyAgrum",
          .peer = 1e6 * peer_seconds,
          .wanted_advantage = 10});
  Report({.what = name + ": greatest difference from pyAgrum",
          .unit = "millionths",
          .tundish = 1e6 * difference,
          .bound = 1});
  return absl::OkStatus();
}

absl::Status Networks() {
  for (const char* name : {"alarm", "hepar2", "win95pts", "pathfinder", "andes"})
    RETURN_IF_ERROR(Compare(name));
  return absl::OkStatus();
}

const bool registered = Register("diagnosis-networks", Networks);

}  // namespace
}  // namespace tundish::bench
