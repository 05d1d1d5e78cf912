#include <hwy/targets.h>

#include <numeric>

#include "services/property/method/feature_graphs.h"
#include "services/property/method/gcn/networks.h"
#include "tests/support/matchers.h"

namespace tundish::property::gcn {
namespace {

using test::Must;

Examples RandomExamples(int rows, int nodes, std::mt19937& random) {
  Examples examples{
      Matrix::NullaryExpr(rows, nodes, [&] { return std::normal_distribution<float>()(random); })};
  examples.y = examples.x.col(0).cwiseAbs() - examples.x.col(nodes - 1);
  for (int row = 0; row < rows; ++row) examples.clusters.push_back(row >= rows * 3 / 4);
  return examples;
}

void ExpectTheSameSteps(int nodes, uint32_t seed) {
  std::mt19937 random(seed);
  const Examples examples = RandomExamples(75, nodes, random);
  const std::vector<Graph> graphs = {{{0, nodes - 1}}, {{0, nodes / 2}, {nodes / 3, nodes - 1}}};
  const Design design = Design::Fit(examples.x, 3, graphs);
  Floats dropout(500);
  for (float& factor : dropout) factor = random() % 5 == 0 ? 0 : 1.25;
  std::vector<int> rows(75), starts(75);
  std::iota(rows.begin(), rows.end(), 0);
  const Problem problem{design, examples, dropout, 0.5, 0.3};
  const Floats start = StartingWeights(design.layout, seed);
  const auto fused = FusedOptimiser(problem, start), plain = TorchOptimiser(problem, start);
  for (int step = 0; step < 5; ++step) {
    for (int& place : starts) place = random() % 300;
    ASSERT_NEAR(Must(fused->Step({rows, starts}, 0.01)), Must(plain->Step({rows, starts}, 0.01)), 1e-4);
  }
  const Floats ours = Must(fused->Weights()), theirs = Must(plain->Weights());
  for (int i = 0; i < design.layout.size; ++i) ASSERT_NEAR(ours[i], theirs[i], 1e-3) << i;
}

TEST(FusedOptimiser, TakesLibTorchsStepsWithEveryInstructionSet) {
  for (const int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SSE2}) {
    if ((hwy::SupportedTargets() & target) == 0) continue;
    hwy::SetSupportedTargetsForTest(target | HWY_SSE2);
    for (const int nodes : {1, 7, 16, 38, 70}) {
      SCOPED_TRACE(absl::StrCat(hwy::TargetName(target), ", ", nodes, " nodes"));
      ExpectTheSameSteps(nodes, nodes);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Design, NormalisesTheGraphByDegree) {
  const Design design = Design::Fit(Matrix::Identity(3, 3), 2, std::vector<Graph>{{{0, 1}, {1, 2}}});
  EXPECT_FLOAT_EQ(design.adjacencies[0][0], 0.5);
  EXPECT_FLOAT_EQ(design.adjacencies[0][1], 1 / std::sqrt(6));
  EXPECT_EQ(design.adjacencies[0][2], 0);
}

TEST(Networks, TuneEachLargeClusterToItsOwnRows) {
  std::mt19937 random(0);
  Examples examples = RandomExamples(600, 3, random);
  examples.y.tail(150).array() += 1;
  const Networks networks = Must(Networks::Fit(examples, std::vector<Graph>(3),
                                               {.epochs = 20, .batch_rows = 32, .tuning_epochs = 20}, 0));
  const Vector errors = networks.Predict(examples.x, examples.clusters) - examples.y;
  EXPECT_LT(errors.head(450).cwiseAbs().mean(), 0.15);
  EXPECT_LT(errors.tail(150).cwiseAbs().mean(), 0.3);
}

TEST(CandidateGraphs, JoinAVariableToItsElementsClusterByCluster) {
  const std::vector<Input> nodes = {{"C", InputKind::kElement, "C"},
                                    {"Nb", InputKind::kElement, "Nb"},
                                    {"FT", InputKind::kProcess},
                                    {"CT", InputKind::kProcess, "coiling temperature"},
                                    {"DF", InputKind::kMetallurgy, "DF"}};
  std::mt19937 random(0);
  Examples examples = RandomExamples(100, 5, random);
  for (int row = 0; row < 100; ++row) examples.x(row, 4) = -examples.x(row, examples.clusters[row]);
  const std::vector<GraphCandidate> candidates = CandidateGraphs(nodes, examples, 2);
  const auto edge = [](int one, int other) { return testing::FieldsAre(one, other); };
  ASSERT_EQ(candidates.size(), 4);
  EXPECT_THAT(candidates[0].graphs[1], testing::ElementsAre(edge(2, 3), edge(3, 4), edge(0, 4)));
  EXPECT_THAT(candidates[2].graphs[1], testing::ElementsAre(edge(2, 3), edge(3, 4), edge(1, 4), edge(0, 4)));
  EXPECT_THAT(candidates[3].graphs[0].back(), edge(0, 4));
  EXPECT_THAT(candidates[3].graphs[1].back(), edge(1, 4));
  EXPECT_EQ(CandidateGraphs(std::span(nodes).first(4), examples, 2).size(), 1);
}

}  // namespace
}  // namespace tundish::property::gcn
