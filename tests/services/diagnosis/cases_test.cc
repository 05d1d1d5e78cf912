#include <Eigen/LU>

#include "services/diagnosis/cases/train_classifier.h"
#include "tests/support/fixtures.h"

namespace tundish::diagnosis {
namespace {

using test::Must;

// Three classes, seen through two related readings, a tick and a sign with three states. All of them err.
CaseSet Simulated(int count, uint32_t seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  CaseSet cases{Matrix(count, 4), {{0, 0}, {0, 1}, {2, 2}, {3, 3}}, {}, 3};
  for (int i = 0; i < count; ++i) {
    const int label = cases.labels.emplace_back(random() % 3);
    const float shared = normal(random);
    cases.x.row(i) << shared + label, std::exp(shared + 0.7F * normal(random)),
        random() % 10 < (label == 1 ? 8 : 2) ? 1 : 0, random() % 2 == 0 ? label : random() % 3;
    cases.groups.push_back(i);
  }
  return cases;
}

TEST(Tan, SumsOutWhatWasNotObserved) {
  const CaseSet cases = Simulated(300, 1);
  const stored::Tan fitted = FitTan(cases);
  const Tan tan = Must(Tan::Load(fitted, 4, 3));
  EXPECT_NEAR(tan.LogJoint(std::vector<float>(4, NAN)).exp().sum(), 1, 1e-6);
  for (int observed = 0; observed < 16; ++observed) {
    for (const stored::TanNode& node : fitted.nodes()) {
      std::vector<float> signs(4);
      for (int s = 0; s < 4; ++s)
        signs[s] = (observed >> s & 1) == 1 && s != node.sign() ? cases.x(observed, s) : NAN;
      const Eigen::ArrayXd without = tan.LogJoint(signs).exp();
      signs[node.sign()] = 1e9;
      Eigen::ArrayXd sum = tan.LogJoint(signs).exp();
      for (const float edge : node.edges()) {
        signs[node.sign()] = edge;
        sum += tan.LogJoint(signs).exp();
      }
      EXPECT_TRUE(sum.isApprox(without, 1e-6)) << observed;
    }
  }
}

TEST(Gaussian, WithAValueMissingIsTheGaussianOfTheOthers) {
  const Eigen::Matrix3d covariance{{2, 0.5, 0.3}, {0.5, 1, -0.4}, {0.3, -0.4, 3}};
  Gaussian::Completion completed;
  const Gaussian::Density density =
      Gaussian(Eigen::Vector3d(1, 2, 3), covariance).At(Eigen::Vector3d(2, NAN, 1), &completed);
  const Eigen::Matrix2d rest{{2, 0.3}, {0.3, 3}};
  const Eigen::Vector2d offset(1, -2), link(0.5, -0.4);
  EXPECT_NEAR(density.log, -(offset.dot(rest.inverse() * offset) + std::log(rest.determinant())) / 2, 1e-12);
  EXPECT_NEAR(completed.point[1], 2 + link.dot(rest.inverse() * offset), 1e-12);
  EXPECT_NEAR(completed.covariance(0, 0), 1 - link.dot(rest.inverse() * link), 1e-12);
}

TEST(BoostedClassifier, LearnsWhereMissingValuesBelong) {
  Matrix x(300, 1);
  std::vector<int> labels;
  for (int i = 0; i < 300; ++i) x(i, 0) = labels.emplace_back(i % 3) == 2 ? NAN : i % 3;
  const auto fitted = Must(learning::BoostedClassifier::Fit(x, labels, 3, {.rounds = 40, .rate = 0.2}));
  const Matrix logs =
      Must(learning::BoostedClassifier::Load(fitted.Save(), 1)).LogProbabilities(x.topRows(3));
  EXPECT_TRUE(logs.array().exp().matrix().isIdentity(0.02)) << logs;
}

TEST(Classifier, IsCalibratedWhateverIsHiddenAndKnowsWhatIsStrange) {
  const CaseSet cases = Simulated(600, 2), fresh = Simulated(3000, 3);
  const TrainedClassifier trained = Must(TrainClassifier(cases, 0, [](double) {}));
  const Classifier classifier = Must(Classifier::Load(trained.stored, cases.signs));
  std::mt19937 random(cases.size());
  for (const v1::HiddenSignScores& promised : trained.held_out) {
    const Matrix x = Disturbed(fresh, promised.hidden(), promised.hidden(), random);
    double sure = 0, right = 0, strange = 0;
    for (int row = 0; row < x.rows(); ++row) {
      const Classifier::Verdict verdict = classifier.Classify({&x(row, 0), 4});
      int best = 0;
      sure += verdict.probabilities.maxCoeff(&best) / x.rows();
      right += best == fresh.labels[row] ? 1.0 / x.rows() : 0;
      strange += verdict.strange ? 1.0 / x.rows() : 0;
    }
    EXPECT_NEAR(sure, right, 0.04) << promised.hidden();
    EXPECT_NEAR(promised.top_1(), right, 0.06) << promised.hidden();
    EXPECT_LT(strange, 0.02);
  }
  EXPECT_GT(trained.held_out[0].top_1(), 0.78);
  EXPECT_TRUE(classifier.Classify(std::vector<float>{500, NAN, 1, NAN}).strange);
  EXPECT_TRUE(classifier.Classify(std::vector<float>{-2, 15, NAN, NAN}).strange);
}

TEST(Classifier, TrustsANoisyReadingLess) {
  CaseSet cases = Simulated(300, 4);
  const auto belief = [&] {
    const auto trained = Must(TrainClassifier(cases, 0, [](double) {}));
    return Must(Classifier::Load(trained.stored, cases.signs))
        .Classify(std::vector<float>{3.5, NAN, NAN, NAN})
        .probabilities[2];
  };
  const double exact = belief();
  cases.signs[0].noise = 5;
  EXPECT_LT(belief(), exact - 0.15);
}

}  // namespace
}  // namespace tundish::diagnosis
