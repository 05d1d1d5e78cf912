// Clusters of points by Euclidean distance. Points are [points, dimensions], at least one, none missing.
#pragma once

#include <span>
#include <vector>

#include "common/learning/matrix.h"

namespace tundish::learning {

struct Clustering {
  // [clusters, dimensions], the largest cluster first.
  Matrix centres;
  double squared_error = 0;
};

// The best of a few k-means++ starts. It has fewer than `k` clusters if there are fewer distinct points.
Clustering KMeans(const Matrix& points, int k, uint32_t seed);

std::vector<int> NearestCentres(const Matrix& points, const Matrix& centres);

// [points, points]. The next two take time and memory in proportion, so give them a sample.
Matrix Distances(const Matrix& points);

// The mean silhouette, from -1 to 1.
double Silhouette(const Matrix& distances, std::span<const int> clusters);

// Each point's cluster when Ward's hierarchy is cut into `k`.
std::vector<int> WardClusters(const Matrix& distances, int k);

// The share of points that two clusterings agree on, under the best pairing of their clusters, which are at
// most 9.
double Agreement(std::span<const int> one, std::span<const int> other);

}  // namespace tundish::learning
