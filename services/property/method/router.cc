#include "services/property/method/router.h"

#include "common/learning/clustering.h"
#include "common/learning/principal_components.h"
#include "common/learning/splits.h"
#include "common/learning/statistics.h"

namespace tundish::property {
namespace {

using Eigen::placeholders::all;

constexpr int kMostClusters = 8;
constexpr int kMostFittedRows = 10'000;
// For the silhouette, the hierarchy and the map.
constexpr int kMostComparedRows = 1000;
constexpr double kClippedShare = 0.005;

Matrix Scaled(const saved::Router& router, const Matrix& x) {
  Matrix scaled(x.rows(), router.columns_size());
  for (int row = 0; row < x.rows(); ++row) {
    for (int i = 0; i < scaled.cols(); ++i)
      scaled(row, i) =
          std::clamp((x(row, router.columns(i)) - router.lows(i)) / router.ranges(i), 0.0F, 1.0F);
  }
  return scaled;
}

// The elbow is the point farthest below the line from the first trial to the last. Of it and its neighbours,
// the one with the best silhouette is taken.
int ChooseClusterCount(const google::protobuf::RepeatedPtrField<v1::ClusterTrial>& trials) {
  const int most = trials.size();
  if (most == 1) return 1;
  const double fall = (trials[0].squared_error() - trials[most - 1].squared_error()) / (most - 1);
  const int elbow =
      std::ranges::min_element(trials.begin() + 1, trials.end(), {}, [&](const v1::ClusterTrial& trial) {
        return trial.squared_error() + fall * trial.clusters();
      })->clusters();
  return std::ranges::max_element(trials.begin() + std::max(elbow - 2, 1),
                                  trials.begin() + std::min(elbow + 1, most), {},
                                  &v1::ClusterTrial::silhouette)
      ->clusters();
}

void FitCentres(const Matrix& points, uint32_t seed, Routing& routing) {
  const Matrix compared = points(learning::SampleRows(points.rows(), kMostComparedRows, seed), all);
  const Matrix distances = learning::Distances(compared);
  std::vector<Matrix> centres;
  for (int k = 1; k <= std::clamp<int>(points.rows() / kMinTrainingRows, 1, kMostClusters); ++k) {
    const learning::Clustering clustering = learning::KMeans(points, k, seed);
    if (clustering.centres.rows() < k) break;
    centres.push_back(clustering.centres);
    v1::ClusterTrial& trial = *routing.report.add_trials();
    trial.set_clusters(k);
    trial.set_squared_error(clustering.squared_error);
    if (k > 1)
      trial.set_silhouette(
          learning::Silhouette(distances, learning::NearestCentres(compared, centres.back())));
  }
  const Matrix& chosen = centres[ChooseClusterCount(routing.report.trials()) - 1];
  routing.router.mutable_centres()->Assign(chosen.data(), chosen.data() + chosen.size());

  const std::vector<int> clusters = learning::NearestCentres(compared, chosen);
  if (chosen.rows() > 1) {
    routing.report.set_hierarchical_agreement(
        learning::Agreement(clusters, learning::WardClusters(distances, chosen.rows())));
  }
  const learning::Projection map = learning::PrincipalComponents(compared, 2);
  routing.report.mutable_explained_variance()->Assign(map.explained.begin(), map.explained.end());
  for (int row = 0; row < compared.rows(); ++row) {
    v1::MapPoint& point = *routing.report.add_map();
    point.set_x(map.coordinates(row, 0));
    point.set_y(map.coordinates(row, 1));
    point.set_cluster(clusters[row] + 1);
  }
}

void DescribeClusters(const TrainingSet& set, Routing& routing) {
  const saved::Router& router = routing.router;
  for (int k = 0; k < ClusterCount(router); ++k) {
    v1::Cluster& cluster = *routing.report.add_clusters();
    cluster.set_number(k + 1);
    for (int i = 0; i < router.columns_size(); ++i) {
      (*cluster.mutable_centre())[set.inputs[router.columns(i)].name] =
          router.lows(i) + router.ranges(i) * router.centres(k * router.columns_size() + i);
    }
  }
  for (int row = 0; row < routing.clusters.size(); ++row) {
    v1::Cluster& cluster = *routing.report.mutable_clusters(routing.clusters[row]);
    cluster.set_rows(cluster.rows() + 1);
    if (set.grades[row] >= 0) ++(*cluster.mutable_grades())[set.grade_names[set.grades[row]]];
  }
}

}  // namespace

Routing FitRouter(const TrainingSet& set, const Matrix& x, uint32_t seed) {
  Routing routing;
  const Matrix sample = x(learning::SampleRows(x.rows(), kMostFittedRows, seed), all);
  for (int column = 0; column < set.inputs.size(); ++column) {
    if (set.inputs[column].kind != InputKind::kElement) continue;
    const std::vector<float> sorted = learning::SortedColumn(sample, column);
    const float low = learning::Quantile(sorted, kClippedShare);
    routing.router.add_columns(column);
    routing.router.add_lows(low);
    const float range = learning::Quantile(sorted, 1 - kClippedShare) - low;
    routing.router.add_ranges(range > 0 ? range : 1);
  }
  if (!routing.router.columns().empty()) FitCentres(Scaled(routing.router, sample), seed, routing);
  routing.clusters = Route(routing.router, x);
  DescribeClusters(set, routing);
  return routing;
}

std::vector<int> Route(const saved::Router& router, const Matrix& x) {
  return learning::NearestCentres(
      Scaled(router, x), Matrix::Map(router.centres().data(), ClusterCount(router), router.columns_size()));
}

int ClusterCount(const saved::Router& router) {
  return router.columns().empty() ? 1 : router.centres_size() / router.columns_size();
}

bool IsSound(const saved::Router& router, int features) {
  return router.lows_size() == router.columns_size() && router.ranges_size() == router.columns_size() &&
         ClusterCount(router) > 0 &&
         std::ranges::all_of(router.columns(), [&](int column) { return column >= 0 && column < features; });
}

}  // namespace tundish::property
