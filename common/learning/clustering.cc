#include "common/learning/clustering.h"

#include <numeric>

#include "common/learning/statistics.h"

namespace tundish::learning {
namespace {

constexpr int kStarts = 4;
constexpr int kMostIterations = 40;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

Matrix SpreadCentres(const Matrix& points, int k, std::mt19937& random) {
  std::vector<int> chosen;
  Vector nearest = Vector::Ones(points.rows());
  while (chosen.size() < k && nearest.sum() > 0) {
    chosen.push_back(std::discrete_distribution<int>(nearest.begin(), nearest.end())(random));
    const Vector squared = (points.rowwise() - points.row(chosen.back())).rowwise().squaredNorm();
    nearest = chosen.size() == 1 ? squared : nearest.cwiseMin(squared);
  }
  return points(chosen, Eigen::placeholders::all);
}

Clustering Lloyd(const Matrix& points, Matrix centres) {
  std::vector<int> clusters, sizes;
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    if (std::exchange(clusters, NearestCentres(points, centres)) == clusters) break;
    sizes.assign(centres.rows(), 0);
    for (int point = 0; point < points.rows(); ++point) {
      auto centre = centres.row(clusters[point]);
      centre += (points.row(point) - centre) / ++sizes[clusters[point]];
    }
  }
  std::vector<int> order(centres.rows());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](int cluster) { return sizes[cluster] == 0; });
  std::ranges::stable_sort(order, std::greater(), [&](int cluster) { return sizes[cluster]; });
  return {centres(order, Eigen::placeholders::all),
          (points - centres(clusters, Eigen::placeholders::all)).cast<double>().squaredNorm()};
}

struct Merge {
  float cost;
  int kept, absorbed;
};

// The nearest-neighbour chain, with the update of Lance and Williams.
std::vector<Merge> WardMerges(const Matrix& distances) {
  const int n = distances.rows();
  Matrix cost = distances.array().square();
  cost.diagonal().setConstant(kInfinity);
  std::vector<int> sizes(n, 1), chain;
  std::vector<Merge> merges;
  while (merges.size() + 1 < n) {
    if (chain.empty()) chain.push_back(std::ranges::max_element(sizes) - sizes.begin());
    const int a = chain.back();
    int b = 0;
    const float least = cost.row(a).minCoeff(&b);
    if (chain.size() < 2 || least < cost(a, chain.end()[-2])) {
      chain.push_back(b);
      continue;
    }
    b = chain.end()[-2];
    chain.resize(chain.size() - 2);
    for (int c = 0; c < n; ++c) {
      if (sizes[c] == 0 || c == a || c == b) continue;
      cost(a, c) = cost(c, a) =
          ((sizes[a] + sizes[c]) * cost(a, c) + (sizes[b] + sizes[c]) * cost(b, c) - sizes[c] * least) /
          (sizes[a] + sizes[b] + sizes[c]);
    }
    cost.col(b).setConstant(kInfinity);
    sizes[a] += std::exchange(sizes[b], 0);
    merges.push_back({least, a, b});
  }
  std::ranges::stable_sort(merges, {}, &Merge::cost);
  return merges;
}

}  // namespace

Clustering KMeans(const Matrix& points, int k, uint32_t seed) {
  std::mt19937 random(seed);
  Clustering best;
  for (int start = 0; start < kStarts; ++start) {
    Clustering found = Lloyd(points, SpreadCentres(points, k, random));
    if (start == 0 || found.squared_error < best.squared_error) best = std::move(found);
  }
  return best;
}

std::vector<int> NearestCentres(const Matrix& points, const Matrix& centres) {
  std::vector<int> nearest(points.rows());
  for (int point = 0; point < points.rows(); ++point) {
    float least = kInfinity;
    for (int centre = 0; centre < centres.rows(); ++centre) {
      const float squared = (centres.row(centre) - points.row(point)).squaredNorm();
      if (squared < least) nearest[point] = centre;
      least = std::min(least, squared);
    }
  }
  return nearest;
}

Matrix Distances(const Matrix& points) {
  Matrix distances(points.rows(), points.rows());
  for (int a = 0; a < points.rows(); ++a) {
    for (int b = 0; b <= a; ++b) distances(a, b) = distances(b, a) = (points.row(a) - points.row(b)).norm();
  }
  return distances;
}

double Silhouette(const Matrix& distances, std::span<const int> clusters) {
  std::vector<int> sizes(std::ranges::max(clusters) + 1);
  for (const int cluster : clusters) ++sizes[cluster];
  double sum = 0;
  for (int point = 0; point < clusters.size(); ++point) {
    const int own = clusters[point];
    if (sizes[own] == 1 || sizes[own] == clusters.size()) continue;
    std::vector<double> totals(sizes.size());
    for (int other = 0; other < clusters.size(); ++other) totals[clusters[other]] += distances(point, other);
    const double inside = totals[own] / (sizes[own] - 1);
    double outside = kInfinity;
    for (int cluster = 0; cluster < sizes.size(); ++cluster) {
      if (cluster != own && sizes[cluster] > 0) outside = std::min(outside, totals[cluster] / sizes[cluster]);
    }
    if (outside != inside) sum += (outside - inside) / std::max(outside, inside);
  }
  return sum / clusters.size();
}

std::vector<int> WardClusters(const Matrix& distances, int k) {
  std::vector<int> clusters(distances.rows());
  std::iota(clusters.begin(), clusters.end(), 0);
  const std::vector<Merge> merges = WardMerges(distances);
  for (int i = 0; i + k < distances.rows(); ++i)
    std::ranges::replace(clusters, int{clusters[merges[i].absorbed]}, int{clusters[merges[i].kept]});
  absl::flat_hash_map<int, int> numbers;
  for (int& cluster : clusters) cluster = numbers.try_emplace(cluster, numbers.size()).first->second;
  return clusters;
}

double Agreement(std::span<const int> one, std::span<const int> other) {
  const int k = std::max(std::ranges::max(one), std::ranges::max(other)) + 1;
  Matrix shared = Matrix::Zero(k, k);
  for (size_t point = 0; point < one.size(); ++point) ++shared(one[point], other[point]);
  std::vector<int> pairing(k);
  std::iota(pairing.begin(), pairing.end(), 0);
  double most = 0;
  do {
    double agreed = 0;
    for (int cluster = 0; cluster < k; ++cluster) agreed += shared(cluster, pairing[cluster]);
    most = std::max(most, agreed);
  } while (std::ranges::next_permutation(pairing).found);
  return most / one.size();
}

}  // namespace tundish::learning
