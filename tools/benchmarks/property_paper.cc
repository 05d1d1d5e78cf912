// The paper's comparisons, each with one seed, on the first of the supplied folds.
#include "common/base/status.h"
#include "common/learning/metrics.h"
#include "services/property/method/feature_graphs.h"
#include "services/property/method/features.h"
#include "services/property/method/presets.h"
#include "services/property/method/router.h"
#include "services/property/method/selection.h"
#include "tests/services/property/method/reference_sets.h"
#include "tools/benchmarks/benchmark.h"
#include "tools/benchmarks/peers/paper_networks.h"

namespace tundish::bench {
namespace {

namespace gcn = property::gcn;
using Eigen::placeholders::all;
using learning::Vector;

struct Variant {
  std::string name;
  std::function<absl::StatusOr<Vector>()> predict;
};

// All on the learned scale, with the inputs and graphs that the method chose on its own validation rows.
struct Experiment {
  std::vector<property::Input> nodes;
  std::vector<gcn::Graph> graphs;
  gcn::Recipe recipe;
  gcn::Examples train, test;

  absl::StatusOr<Vector> Ours() const {
    ASSIGN_OR_RETURN(const gcn::Networks networks, gcn::Networks::Fit(train, graphs, recipe, 0));
    return networks.Predict(test.x, test.clusters);
  }

  Experiment Unclustered() const {
    Experiment changed = *this;
    std::ranges::fill(changed.train.clusters, 0);
    std::ranges::fill(changed.test.clusters, 0);
    changed.graphs = CandidateGraphs(nodes, changed.train, 1)[1].graphs;
    return changed;
  }

  Experiment OneGraph() const {
    Experiment changed = *this;
    std::ranges::fill(changed.graphs, Unclustered().graphs[0]);
    return changed;
  }

  Experiment WithoutMetallurgy() const {
    std::vector<int> kept;
    for (int node = 0; node < nodes.size(); ++node) {
      if (nodes[node].kind != property::InputKind::kMetallurgy) kept.push_back(node);
    }
    Experiment changed{learning::Take(nodes, kept),
                       {},
                       recipe,
                       property::OnlyColumns(train, kept),
                       property::OnlyColumns(test, kept)};
    changed.graphs = CandidateGraphs(changed.nodes, changed.train, graphs.size())[0].graphs;
    return changed;
  }

  // A separate network for each cluster, as in the paper.
  absl::StatusOr<Vector> Printed(PaperNetwork kind) const {
    Vector predicted(test.x.rows());
    for (int cluster = 0; cluster < graphs.size(); ++cluster) {
      const learning::Rows seen = learning::HoldOut(train.clusters, cluster).held_out;
      const learning::Rows asked = learning::HoldOut(test.clusters, cluster).held_out;
      if (asked.empty()) continue;
      ASSIGN_OR_RETURN(predicted(asked), FitAndPredict(kind, graphs[cluster], train.x(seen, all),
                                                       train.y(seen), test.x(asked, all)));
    }
    return predicted;
  }
};

absl::Status Compare(const std::string& name) {
  ASSIGN_OR_RETURN(const test::HeldOutSet set, test::HoldOutFold(name, 0));
  const property::saved::Features features = FitFeatures(set.train);
  property::Coils coils{set.train, DescribeFeatures(features, set.train),
                        property::ComputeFeatures(features, set.train.x)};
  const property::Routing routing = FitRouter(set.train, coils.x, 0);
  coils.clusters = routing.clusters;
  coils.cluster_count = property::ClusterCount(routing.router);
  const property::TargetData data(coils, 0, 0);
  const property::Validation validation(data, 0);
  ASSIGN_OR_RETURN(const property::Ranking ranking, RankFeatures(data, validation, 0));
  ASSIGN_OR_RETURN(const property::Selection selection,
                   SelectNetwork(data, validation, ranking, 0, [](std::span<const learning::Task> tasks) {
                     return learning::RunTasks(tasks, 2, [](double) {});
                   }));
  const property::Categories categories = data.FitCategories(data.rows);
  gcn::Examples test{property::ComputeFeatures(features, set.x)};
  test.clusters = property::Route(routing.router, test.x);
  property::EncodeCategories(categories, test.x);
  const Experiment full{learning::Take(coils.features, selection.columns), selection.graphs,
                        property::PresetsFor(data.rows.size(), ranking.noise).network,
                        property::OnlyColumns(data.ExamplesOf(data.rows, categories), selection.columns),
                        property::OnlyColumns(test, selection.columns)};

  const auto mae = [&](const Vector& learned) {
    return learning::MeanAbsoluteError(set.measured, property::FromLearned(data.scale, learned));
  };
  ASSIGN_OR_RETURN(const Vector ours, full.Ours());
  const Variant variants[] = {
      {"unclustered", [&] { return full.Unclustered().Ours(); }},
      {"no metallurgy", [&] { return full.WithoutMetallurgy().Ours(); }},
      {"one graph", [&] { return full.OneGraph().Ours(); }},
      {"GCN as printed", [&] { return full.Printed(PaperNetwork::kGcn); }},
      {"the same, unclustered", [&] { return full.Unclustered().Printed(PaperNetwork::kGcn); }},
      {"MLP", [&] { return full.Printed(PaperNetwork::kMlp); }},
      {"CNN", [&] { return full.Printed(PaperNetwork::kCnn); }}};
  for (const Variant& variant : variants) {
    ASSIGN_OR_RETURN(const Vector theirs, variant.predict());
    Report({.what = absl::StrCat(name, ", fold 0, MAE of one GCN in ", coils.cluster_count, " clusters"),
            .unit = "MPa",
            .tundish = mae(ours),
            .peer_name = variant.name,
            .peer = mae(theirs)});
  }
  return absl::OkStatus();
}

// The two plant sets that have C and Mn.
absl::Status PaperComparisons() {
  RETURN_IF_ERROR(Compare("plate"));
  return Compare("strip_galvanised");
}

const bool registered = Register("property-paper", PaperComparisons);

}  // namespace
}  // namespace tundish::bench
