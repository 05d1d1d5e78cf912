#include "common/learning/clustering.h"

#include "common/learning/principal_components.h"

namespace tundish::learning {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

TEST(Clustering, FindsSeparateBlobsEitherWay) {
  for (uint32_t seed = 0; seed < 10; ++seed) {
    std::mt19937 random(seed);
    const int k = 2 + seed % 4;
    std::vector<int> blobs(100);
    Matrix points = Matrix::NullaryExpr(100, k, [&] { return std::normal_distribution<float>()(random); });
    for (int point = 0; point < 100; ++point) points(point, blobs[point] = random() % k) += 20;
    const std::vector<int> found = NearestCentres(points, KMeans(points, k, seed).centres);
    EXPECT_EQ(Agreement(found, blobs), 1);
    EXPECT_GE(std::ranges::count(found, 0), std::ranges::count(found, k - 1));
    EXPECT_EQ(Agreement(WardClusters(Distances(points), k), blobs), 1);
  }
}

TEST(KMeans, GivesNoMoreClustersThanDistinctPoints) {
  const Clustering clustering = KMeans(Matrix{{1}, {1}, {5}, {1}}, 3, 0);
  EXPECT_EQ(clustering.centres, (Matrix{{1}, {5}}));
  EXPECT_EQ(clustering.squared_error, 0);
}

TEST(Clustering, MatchesWorkedValues) {
  EXPECT_NEAR(Silhouette(Distances(Matrix{{0}, {2}, {8}, {10}}), std::vector{0, 0, 1, 1}),
              (7.0 / 9 + 5.0 / 7) / 2, 1e-6);
  EXPECT_EQ(Agreement(std::vector{0, 0, 1, 1}, std::vector{1, 1, 0, 1}), 0.75);
  // 4 is nearer to the four at 0, but joining them adds 12.8 to the squared error, and joining 9 adds 12.5.
  EXPECT_THAT(WardClusters(Distances(Matrix{{0}, {0}, {0}, {0}, {4}, {9}}), 2),
              ElementsAre(0, 0, 0, 0, 1, 1));
}

TEST(PrincipalComponents, LieAlongTheSpread) {
  const Projection projection = PrincipalComponents(Matrix{{13, 3}, {7, -3}, {11, -1}, {9, 1}}, 3);
  EXPECT_THAT(projection.explained, ElementsAre(DoubleNear(0.9, 1e-9), DoubleNear(0.1, 1e-9), 0));
  EXPECT_NEAR(std::abs(projection.coordinates(0, 0)), std::sqrt(18), 1e-5);
}

}  // namespace
}  // namespace tundish::learning
