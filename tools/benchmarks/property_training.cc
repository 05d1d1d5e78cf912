// One network's training, beside the same network in Python's PyTorch. Each has one thread.
#include "common/base/status.h"
#include "services/property/method/feature_graphs.h"
#include "services/property/method/features.h"
#include "services/property/method/gcn/networks.h"
#include "services/property/method/target_data.h"
#include "tests/services/property/method/reference_sets.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/arrays.h"
#include "tools/benchmarks/benchmark.h"
#include "tools/simulator/strip_mill.h"

namespace tundish::bench {
namespace {

namespace gcn = property::gcn;

// As many as the paper had.
constexpr int kCoils = 26'165;
constexpr gcn::Recipe kRecipe{.epochs = 10};

absl::Status Training() {
  ASSIGN_OR_RETURN(const Table table, simulator::SimulateStrip(kCoils, 1));
  ASSIGN_OR_RETURN(const property::Prepared prepared, test::PrepareYield(table));
  const property::TrainingSet& set = prepared.set;
  const property::saved::Features features = FitFeatures(set);
  const property::Coils coils{set, DescribeFeatures(features, set),
                              property::ComputeFeatures(features, set.x), std::vector<int>(set.x.rows()), 1};
  const property::TargetData data(coils, 0, 0);
  const gcn::Examples examples = data.ExamplesOf(data.rows, data.FitCategories(data.rows));
  const std::vector<gcn::Graph> graphs = CandidateGraphs(coils.features, examples, 1)[0].graphs;

  double loss = 0;
  ASSIGN_OR_RETURN(const double seconds, Seconds([&] {
                     return gcn::Networks::Fit(examples, graphs, kRecipe, 0,
                                               [&](const neural::EpochReport& epoch) { loss = epoch.loss; })
                         .status();
                   }));

  ASSIGN_OR_RETURN(const TemporaryFolder folder, TemporaryFolder::Make());
  const gcn::Design design = gcn::Design::Fit(examples.x, kRecipe.bins, graphs);
  RETURN_IF_ERROR(WriteArray(folder.path() / "x", examples.x));
  RETURN_IF_ERROR(WriteArray(folder.path() / "y", examples.y));
  RETURN_IF_ERROR(WriteArray(folder.path() / "ramps", design.ramps));
  RETURN_IF_ERROR(WriteArray(folder.path() / "adjacency", design.adjacencies[0]));
  RETURN_IF_ERROR(WriteArray(folder.path() / "weights", StartingWeights(design.layout, 0)));
  ASSIGN_OR_RETURN(const test::Ran peer,
                   test::RunProgram({test::SourcePath("tools/benchmarks/peers/run"),
                                     test::SourcePath("tools/benchmarks/peers/train.py"), folder.path(),
                                     absl::StrCat(kRecipe.epochs), absl::StrCat(kRecipe.batch_rows),
                                     absl::StrCat(kRecipe.rate), absl::StrCat(kRecipe.weight_decay),
                                     absl::StrCat(kRecipe.dropout), absl::StrCat(kRecipe.loss_beta)}));
  double peer_seconds = 0, peer_loss = 0;
  if (!(std::istringstream(peer.output) >> peer_seconds >> peer_loss))
    return absl::InternalError(absl::StrCat("the Python peer failed: ", peer.errors));
  Report({.what = absl::StrCat(kRecipe.epochs, " epochs of a GCN, ", examples.x.rows(), " simulated coils, ",
                               examples.x.cols(), " nodes"),
          .unit = "s",
          .tundish = seconds,
          .peer_name = "PyTorch",
          .peer = peer_seconds,
          .wanted_advantage = 2});
  Report({.what = "the last epoch's loss", .tundish = loss, .peer_name = "PyTorch", .peer = peer_loss});
  return absl::OkStatus();
}

const bool registered = Register("property-training", Training);

}  // namespace
}  // namespace tundish::bench
