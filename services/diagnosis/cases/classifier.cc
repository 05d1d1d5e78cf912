#include "services/diagnosis/cases/classifier.h"

#include <algorithm>

#include "common/base/status.h"

namespace tundish::diagnosis {
namespace {

// The trees learn from the cases as they are, and from copies with up to this share hidden.
constexpr double kMostHidden = 0.75;
constexpr int kLeastCopies = 2, kMostCopies = 8;
// Copies beyond these rows teach the trees nothing more.
constexpr int kEnoughRows = 80'000;
// Fewer copies, and then fewer cases, keep rows × columns × classes below this.
constexpr double kMostTreeCells = 3e7;

int WidthOf(const SignShape& sign) { return sign.states > 2 ? sign.states : 1; }

int TreeColumns(const std::vector<SignShape>& signs) {
  int columns = 0;
  for (const SignShape& sign : signs) columns += WidthOf(sign);
  return columns;
}

// A sign with more than two states has a column for each.
Matrix ForTrees(const Eigen::Ref<const Matrix>& x, const std::vector<SignShape>& signs) {
  Matrix wide(x.rows(), TreeColumns(signs));
  float* out = wide.data();
  for (const auto& row : x.rowwise()) {
    for (size_t sign = 0; sign < signs.size(); ++sign) {
      for (int state = 0; state < WidthOf(signs[sign]); ++state)
        *out++ = signs[sign].states <= 2 || std::isnan(row[sign]) ? row[sign] : row[sign] == state ? 1 : 0;
    }
  }
  return wide;
}

absl::StatusOr<learning::BoostedClassifier> FitTrees(const CaseSet& all, std::mt19937& random) {
  const int most_rows = std::max(20'000.0, kMostTreeCells / TreeColumns(all.signs) / all.classes);
  const CaseSet cases = all.Select(learning::SampleRows(all.size(), most_rows / kLeastCopies, random()));
  const int copies = std::clamp(std::min(most_rows, kEnoughRows) / cases.size(), kLeastCopies, kMostCopies);
  Matrix x(copies * cases.size(), TreeColumns(cases.signs));
  std::vector<int> labels;
  for (int copy = 0; copy < copies; ++copy) {
    // The first of every four is whole.
    const double most = copy % 4 == 0 ? 0 : kMostHidden;
    x.middleRows(labels.size(), cases.size()) =
        ForTrees(Disturbed(cases, most / 8, most, random), cases.signs);
    labels.insert(labels.end(), cases.labels.begin(), cases.labels.end());
  }
  return learning::BoostedClassifier::Fit(x, labels, cases.classes,
                                          {.rounds = 120,
                                           .rate = 0.1,
                                           .leaves = 15,
                                           .least_leaf_rows = std::clamp<int>(x.rows() / 50, 2, 20),
                                           .column_share = cases.signs.size() > 10 ? 0.4 : 0.8,
                                           .ridge = 1,
                                           .seed = static_cast<uint32_t>(random())});
}

}  // namespace

absl::StatusOr<stored::Classifier> FitMembers(const CaseSet& cases, uint32_t seed) {
  std::mt19937 random(seed);
  stored::Classifier stored;
  stored.set_classes(cases.classes);
  CaseSet noisy = cases;
  noisy.x = Disturbed(cases, 0, 0, random);
  *stored.mutable_tan() = FitTan(noisy);
  *stored.mutable_mixtures() = FitMixtures(noisy, seed);
  ASSIGN_OR_RETURN(const learning::BoostedClassifier trees, FitTrees(cases, random));
  for (std::string& forest : trees.Save()) stored.add_forests(std::move(forest));
  const Pool pool;
  stored.mutable_weights()->Assign(pool.weights().begin(), pool.weights().end());
  stored.mutable_strangest()->Resize(Pool::kKnots * Classifier::Strangeness().size(), INFINITY);
  return stored;
}

absl::StatusOr<Classifier> Classifier::Load(const stored::Classifier& stored,
                                            const std::vector<SignShape>& signs) {
  if (stored.classes() < 2 || stored.forests_size() != (stored.classes() == 2 ? 1 : stored.classes()) ||
      stored.weights_size() != Pool::kKnots * Pool::kTerms ||
      stored.strangest_size() != Pool::kKnots * Strangeness().size())
    return absl::DataLossError("a classifier is damaged");
  Classifier classifier;
  classifier.classes_ = stored.classes();
  classifier.signs_ = signs;
  ASSIGN_OR_RETURN(classifier.tan_, Tan::Load(stored.tan(), signs.size(), stored.classes()));
  ASSIGN_OR_RETURN(classifier.mixtures_, Mixtures::Load(stored.mixtures(), signs.size(), stored.classes()));
  ASSIGN_OR_RETURN(classifier.trees_,
                   learning::BoostedClassifier::Load({stored.forests().begin(), stored.forests().end()},
                                                     TreeColumns(signs)));
  classifier.pool_ = Pool(stored.weights());
  classifier.strangest_.assign(stored.strangest().begin(), stored.strangest().end());
  return classifier;
}

Classifier::Judgement Classifier::Judge(std::span<const float> signs) const {
  const Eigen::Map<const Matrix> row(signs.data(), 1, signs.size());
  const Mixtures::Fit fit = mixtures_.Judge(signs);
  Eigen::ArrayXXd logs(classes_, Opinions::kMembers);
  logs.col(Opinions::kTrees) = trees_.LogProbabilities(ForTrees(row, signs_)).transpose().cast<double>();
  logs.col(Opinions::kTan) = tan_.LogJoint(signs);
  logs.col(Opinions::kMixtures) = fit.log_joint;
  logs.col(Opinions::kPriors) = tan_.LogPriors();
  // The mean surprise of a few signs says little.
  const auto [observed, used] = tan_.Observed(signs);
  const float surprise = observed < std::max(3, used / 4)
                             ? -INFINITY
                             : -learning::LogSumExp(logs.col(Opinions::kTan)) / observed;
  return {{logs, row.array().isNaN().cast<double>().mean()}, {surprise, static_cast<float>(fit.strangeness)}};
}

Classifier::Verdict Classifier::Classify(std::span<const float> signs) const {
  const auto [opinions, strangeness] = Judge(signs);
  if (opinions.missing == 1) return {tan_.LogPriors().exp()};
  Verdict verdict{pool_.Probabilities(opinions)};
  for (size_t i = 0; i < strangeness.size(); ++i)
    verdict.strange =
        verdict.strange || strangeness[i] > strangest_[LevelOf(opinions) * strangeness.size() + i];
  return verdict;
}

}  // namespace tundish::diagnosis
