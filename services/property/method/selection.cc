#include "services/property/method/selection.h"

#include "common/base/status.h"
#include "common/learning/metrics.h"
#include "services/property/method/feature_graphs.h"
#include "services/property/method/presets.h"

namespace tundish::property {
namespace {

// A layer's cost grows with the square of this.
constexpr int kMostNodes = 96;
constexpr int kFewNodes = 32;
// A feature is weak if shuffling it adds less than this share to the error, unless its correlation is among
// the strongest quarter.
constexpr double kWeakShare = 0.002;
constexpr int kLeastChoosingRows = 30;
// The candidate that a cluster gets if it is too small to choose, and that the inputs are chosen with.
constexpr size_t kUsualCandidate = 1;

// Features that the graphs are built round are always nodes.
bool IsAnchor(const Input& feature) {
  return feature.kind == InputKind::kMetallurgy || feature.meaning == "coiling temperature";
}

std::vector<int> Nodes(const Coils& coils, const Ranking& ranking, bool with_weak, int most) {
  std::vector<double> correlations;
  correlations.reserve(ranking.features.size());
  for (const Ranking::Feature& feature : ranking.features) correlations.push_back(std::abs(feature.pearson));
  std::ranges::sort(correlations);
  const double strong = correlations[correlations.size() * 3 / 4];
  std::vector<int> columns;
  for (int column = 0; column < ranking.features.size(); ++column) {
    const Ranking::Feature& feature = ranking.features[column];
    if (with_weak || IsAnchor(coils.features[column]) || feature.permutation >= kWeakShare * ranking.mae ||
        std::abs(feature.pearson) >= strong) {
      columns.push_back(column);
    }
  }
  std::ranges::stable_sort(columns, std::greater(), [&](int column) {
    return std::pair(IsAnchor(coils.features[column]), ranking.features[column].permutation);
  });
  columns.resize(std::min<size_t>(columns.size(), most));
  std::ranges::sort(columns);
  return columns;
}

// One set of nodes, and what each of its candidate graphs predicts for the validation rows.
struct Trial {
  Trial(const TargetData& data, const Validation& validation, std::vector<int> nodes)
      : columns(std::move(nodes)),
        train(OnlyColumns(validation.train, columns)),
        held_out(OnlyColumns(validation.held_out, columns)),
        candidates(
            CandidateGraphs(learning::Take(data.coils.features, columns), train, data.coils.cluster_count)),
        usual(std::min(kUsualCandidate, candidates.size() - 1)),
        predicted(candidates.size()) {}

  std::vector<int> columns;
  gcn::Examples train, held_out;
  std::vector<GraphCandidate> candidates;
  size_t usual;
  std::vector<Vector> predicted;
};

v1::ColumnRole RoleOf(InputKind kind) {
  constexpr std::array kRoles = {v1::COLUMN_ROLE_ELEMENT, v1::COLUMN_ROLE_PROCESS, v1::COLUMN_ROLE_CATEGORY,
                                 v1::COLUMN_ROLE_METALLURGY};
  return kRoles[static_cast<int>(kind)];
}

Selection ChooseGraphs(const Coils& coils, const Trial& trial, const Vector& measured) {
  Selection selection{trial.columns};
  for (int cluster = 0; cluster < coils.cluster_count; ++cluster) {
    v1::FeatureGraph& report = selection.reports.emplace_back();
    const Rows rows = learning::HoldOut(trial.held_out.clusters, cluster).held_out;
    size_t chosen = trial.usual;
    if (rows.size() >= kLeastChoosingRows) {
      std::vector<double> errors;
      for (size_t i = 0; i < trial.candidates.size(); ++i) {
        errors.push_back(learning::MeanAbsoluteError(measured(rows), trial.predicted[i](rows)));
        (*report.mutable_candidate_mae())[trial.candidates[i].name] = errors.back();
      }
      chosen = std::ranges::min_element(errors) - errors.begin();
    }
    report.set_cluster(cluster + 1);
    report.set_chosen(trial.candidates[chosen].name);
    for (const int column : trial.columns) {
      v1::GraphNode& node = *report.add_nodes();
      node.set_name(coils.features[column].name);
      node.set_role(RoleOf(coils.features[column].kind));
    }
    for (const auto& [one, other] : selection.graphs.emplace_back(trial.candidates[chosen].graphs[cluster])) {
      v1::GraphEdge& edge = *report.add_edges();
      edge.set_one(one);
      edge.set_other(other);
    }
  }
  return selection;
}

}  // namespace

absl::StatusOr<Selection> SelectNetwork(const TargetData& data, const Validation& validation,
                                        const Ranking& ranking, uint32_t seed, const TaskRunner& run) {
  // Half the epochs tell the choices apart.
  gcn::Recipe recipe = PresetsFor(validation.train.x.rows() * kFolds / (kFolds - 1), ranking.noise).network;
  recipe.epochs /= 2;
  std::vector<learning::Task> tasks;
  const auto try_out = [&](Trial& trial, size_t candidate) {
    tasks.emplace_back([&, candidate]() -> absl::Status {
      ASSIGN_OR_RETURN(const gcn::Networks networks,
                       gcn::Networks::Fit(trial.train, trial.candidates[candidate].graphs, recipe, seed));
      trial.predicted[candidate] =
          FromLearned(data.scale, networks.Predict(trial.held_out.x, trial.held_out.clusters));
      return absl::OkStatus();
    });
  };
  const Vector measured = FromLearned(data.scale, validation.held_out.y);
  const auto error = [&](const Trial& trial) {
    return learning::MeanAbsoluteError(measured, trial.predicted[trial.usual]);
  };

  std::vector<Trial> trials;
  for (std::vector<int> nodes : {Nodes(data.coils, ranking, /*with_weak=*/true, kMostNodes),
                                 Nodes(data.coils, ranking, /*with_weak=*/false, kMostNodes),
                                 Nodes(data.coils, ranking, /*with_weak=*/false, kFewNodes)}) {
    if (trials.empty() || nodes != trials.back().columns)
      trials.emplace_back(data, validation, std::move(nodes));
  }
  for (Trial& trial : trials) try_out(trial, trial.usual);
  RETURN_IF_ERROR(run(std::exchange(tasks, {})));

  Trial& trial = *std::ranges::min_element(trials, {}, error);
  for (size_t candidate = 0; candidate < trial.candidates.size(); ++candidate) {
    if (candidate != trial.usual) try_out(trial, candidate);
  }
  RETURN_IF_ERROR(run(tasks));
  return ChooseGraphs(data.coils, trial, measured);
}

gcn::Examples OnlyColumns(const gcn::Examples& examples, const std::vector<int>& columns) {
  return {examples.x(Eigen::placeholders::all, columns), examples.y, examples.clusters};
}

}  // namespace tundish::property
