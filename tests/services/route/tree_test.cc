#include "services/route/method/groupings.h"
#include "services/route/method/policy_tree.h"
#include "services/route/method/split_search.h"
#include "services/route/rule_text.h"
#include "tests/services/route/references.h"
#include "tests/support/fixtures.h"

namespace tundish::route {
namespace {

using Eigen::VectorXd;
using testing::ElementsAre;

std::vector<Grouping> Visited(Search search, const VectorXd& sizes, const VectorXd& centres) {
  std::vector<Grouping> visited;
  SearchGroupings(search, sizes, centres * centres.transpose(),
                  [&](Grouping grouping) { return visited.emplace_back(grouping); });
  return visited;
}

Rows All(const Matrix& x) { return learning::SampleRows(x.rows(), x.rows(), 0); }

Matrix Uniform(int rows, int columns, uint32_t seed) {
  std::mt19937 random(seed);
  Matrix x(rows, columns);
  for (float& value : std::span(x.data(), x.size()))
    value = std::uniform_real_distribution<float>(0, 1)(random);
  return x;
}

TEST(SeparatingForce, IsTheDifferenceOfTheSidesClassShares) {
  EXPECT_DOUBLE_EQ(SeparatingForce(VectorXd{{7, 0}}, VectorXd{{0, 1}}), 2);
  EXPECT_DOUBLE_EQ(SeparatingForce(VectorXd{{2, 4}}, VectorXd{{1, 2}}), 0);
  // |3/4 - 1/5| + |1/4 - 2/5| + |0 - 2/5|
  EXPECT_DOUBLE_EQ(SeparatingForce(VectorXd{{3, 1, 0}}, VectorXd{{1, 2, 2}}), 1.1);
}

TEST(Groupings, AreAllTriedOrMovedOneByOneOrChosenByTheirPairSum) {
  const VectorXd even = VectorXd::Ones(4), centres{{0, 10, 1, 11}};
  EXPECT_THAT(Visited(Search::kExhaustive, even, centres), ElementsAre(1, 2, 3, 4, 5, 6, 7));
  // The score is the grouping's number, so the highest class that is left moves over.
  EXPECT_THAT(Visited(Search::kGreedy, even, centres), ElementsAre(1, 2, 4, 8, 9, 10, 12, 13, 14));
  // Classes 0 and 2 against 1 and 3: 10 + 11 + 9 + 10. Any one against the rest has at most 22.
  EXPECT_THAT(Visited(Search::kPairSum, even, centres), ElementsAre(5));
}

TEST(PrintedTree, CutsAcrossTheLineBetweenTheCentres) {
  const Matrix x{{-1, 0}, {1, 0}, {5, 8}, {7, 8}};
  const std::optional<Split> split =
      FindSplit({x, std::array{0, 0, 1, 1}, 2}, All(x), {.criterion = Criterion::kForce});
  ASSERT_TRUE(split);
  EXPECT_NEAR(split->terms[1].weight / split->terms[0].weight, 8.0 / 6, 1e-6);
  EXPECT_NE(split->IsAbove(&x(1, 0)), split->IsAbove(&x(2, 0)));
}

TEST(PrintedTree, FallsBackOnTheFarthestRowsWhenCentresAreEqual) {
  const Matrix x{{-10, 0}, {10, 0}, {0, 1}, {0, -1}};
  const std::array labels = {0, 0, 1, 1};
  const ObliqueTree tree =
      GrowTree({x, labels, 2}, All(x), {.criterion = Criterion::kForce, .p_min = 1, .k_min = 2});
  ASSERT_EQ(tree.nodes[0].split.terms.size(), 1);
  EXPECT_EQ(tree.nodes[0].split.terms[0].column, 0);
  for (const int row : All(x)) EXPECT_EQ(tree.Classify(&x(row, 0)), labels[row]);
}

TEST(Tree, StopsAtPMinAndKMin) {
  const Matrix x = Eigen::VectorXf::LinSpaced(100, 0, 99);
  std::vector<int> labels(100);
  std::fill_n(labels.begin(), 10, 1);
  const auto leaves = [&](double p_min, int k_min) {
    return GrowTree({x, labels, 2}, All(x), {.p_min = p_min, .k_min = k_min}).leaves();
  };
  EXPECT_EQ(leaves(0.91, 100), 2);
  EXPECT_EQ(leaves(0.9, 100), 1);
  EXPECT_EQ(leaves(0.91, 101), 1);
}

TEST(Tree, FindsASlantingBoundaryWhateverTheColumnsUnitsAndTheSearch) {
  for (uint32_t seed = 0; seed < 9; ++seed) {
    const Matrix unit = Uniform(600, 4, seed), x = unit * Eigen::Vector4f(1e-3, 1e4, 1, 50).asDiagonal();
    std::vector<int> labels;
    for (const int row : All(x))
      labels.push_back(unit(row, 0) + unit(row, 1) < 0.8 ? 0 : unit(row, 2) > unit(row, 3) ? 1 : 2);
    const Search search = std::array{Search::kExhaustive, Search::kGreedy, Search::kPairSum}[seed % 3];
    const ObliqueTree tree =
        GrowTree({x, labels, 3}, learning::SampleRows(400, 400, 0), {.search = search, .p_min = 0.95});
    int right = 0;
    for (int row = 400; row < 600; ++row) right += tree.Classify(&x(row, 0)) == labels[row] ? 1 : 0;
    EXPECT_GE(right, 180) << seed;
    EXPECT_LE(tree.leaves(), search == Search::kPairSum ? 12 : 6) << seed;
  }
}

TEST(Tree, ReachesItsAccuracyOnTheSuppliedFolds) {
  NEED_DATA("route/segment.csv.gz");
  for (const auto& [name, least, most_leaves] :
       {std::tuple{"banknote", 98.5, 5}, {"vehicle", 77.0, 30}, {"segment", 95.4, 25}}) {
    const test::TreeScores scores = ScoreClassTree(test::Must(test::ClassTable::Read(name)), {});
    EXPECT_GE(scores.accuracy_pct, least) << name;
    EXPECT_LE(scores.leaves, most_leaves) << name;
  }
}

TEST(PolicyTree, StatesALinearBoundaryInTheColumnsOwnUnits) {
  const Matrix x = Uniform(2000, 5, 1) * Eigen::Vector<float, 5>(1000, 2, 1, 1, 1).asDiagonal();
  Matrix rewards = Matrix::Zero(2000, 2);
  rewards.col(1) = (x.col(0) - 250 * x.col(1)).array() - 300;
  const ObliqueTree tree = FitPolicyTree(x, rewards, ForkOptions().tree);
  ASSERT_EQ(tree.leaves(), 2);
  const Split& split = tree.nodes[0].split;
  ASSERT_EQ(split.terms.size(), 2);
  EXPECT_EQ(split.terms[0].weight, 1);
  EXPECT_NEAR(split.terms[1].weight, -250, 10);
  EXPECT_NEAR(split.threshold, 300, 10);
  EXPECT_EQ(tree.nodes[tree.nodes[0].above].label, 1);
}

TEST(Rules, ReadAsConditionsAndDropThoseThatLaterOnesImply) {
  const std::vector<Feature> features = {{"width"}, {"thickness"}, {"grade", "DC04"}};
  const ObliqueTree tree = {{{.split = {{{0, 1}}, 1000}, .below = 1, .above = 2},
                             {.split = {{{2, 1}}, 0.5}, .below = 3, .above = 4},
                             {.split = {{{0, 1}}, 1500}, .below = 5, .above = 6},
                             {},
                             {},
                             {},
                             {}}};
  const std::vector<std::string> rules = RuleTexts(tree, features);
  EXPECT_EQ(rules[3], "width ≤ 1000 and grade is not DC04");
  EXPECT_EQ(rules[5], "width > 1000 and width ≤ 1500");
  EXPECT_EQ(rules[6], "width > 1500");
  EXPECT_EQ(ConditionText({{{0, 1}, {1, -310}, {2, 0.25}}, -12.5}, true, features),
            "width − 310 × thickness + 0.25 × [grade is DC04] > −12.5");
}

}  // namespace
}  // namespace tundish::route
