#include "services/diagnosis/cases/mixtures.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "common/learning/clustering.h"
#include "services/diagnosis/cases/normal_scale.h"

namespace tundish::diagnosis {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr size_t kMostReadings = 96;
constexpr int kMostCasesPerClass = 2'000;
constexpr int kCasesPerComponent = 40;
constexpr int kMostComponents = 4;
constexpr int kRounds = 10;
// The variance of any reading's error, in normal scores. It keeps a component from trusting a steady sensor
// too far.
constexpr double kNoiseVariance = 0.01;

// Weighted sums of points and of their products.
class Moments {
 public:
  explicit Moments(int size) : sum_(VectorXd::Zero(size)), products_(MatrixXd::Zero(size, size)) {}

  void Add(const Gaussian::Completion& completed, double weight) {
    weight_ += weight;
    sum_ += weight * completed.point;
    products_.noalias() += (weight * completed.point) * completed.point.transpose();
    if (!completed.missing.empty())
      products_(completed.missing, completed.missing) += weight * completed.covariance;
  }

  double weight() const { return weight_; }
  VectorXd Mean() const { return sum_ / weight_; }
  MatrixXd Scatter() const { return products_ - sum_ * Mean().transpose(); }

 private:
  double weight_ = 0;
  VectorXd sum_;
  MatrixXd products_;
};

// The cases of one class: [cases, readings], and the same with the class's means for what is missing.
struct Scores {
  Matrix observed, filled;
};

Scores ScoresOf(const CaseSet& cases, int label, std::span<const stored::NormalScale> scales) {
  learning::Rows rows;
  for (int row = 0; row < cases.size(); ++row) {
    if (cases.labels[row] == label) rows.push_back(row);
  }
  rows = learning::SampleOf(rows, kMostCasesPerClass, 0);
  Scores scores{Matrix(rows.size(), scales.size()), Matrix(rows.size(), scales.size())};
  for (size_t i = 0; i < scales.size(); ++i) {
    auto column = scores.observed.col(i).array();
    for (size_t r = 0; r < rows.size(); ++r)
      column[r] = NormalScore(scales[i], cases.x(rows[r], scales[i].sign()));
    const float mean = column.isNaN().select(0, column).sum() / std::max<float>(1, column.isFinite().count());
    scores.filled.col(i) = column.isNaN().select(mean, column);
  }
  return scores;
}

std::vector<stored::NormalScale> ChooseScales(const CaseSet& cases) {
  std::vector<std::pair<double, stored::NormalScale>> spreads;
  for (int sign = 0; sign < cases.x.cols(); ++sign) {
    const std::vector<float> sorted = learning::SortedColumn(cases.x, sign);
    if (cases.signs[sign].states != 0 || sorted.empty() || sorted.front() == sorted.back()) continue;
    auto& [spread, scale] = spreads.emplace_back(0, FitNormalScale(sign, sorted));
    for (int label = 0; label < cases.classes; ++label) {
      const Matrix scores = ScoresOf(cases, label, {&scale, 1}).filled;
      spread += scores.size() == 0 ? 0 : scores.sum() * scores.mean();
    }
  }
  std::ranges::stable_sort(spreads, std::greater(), [](const auto& spread) { return spread.first; });
  std::vector<stored::NormalScale> scales;
  for (auto& [spread, scale] : spreads) {
    if (scales.size() < kMostReadings) scales.push_back(std::move(scale));
  }
  return scales;
}

// Of a component, drawn towards the classes' pooled covariance.
MatrixXd Covariance(const Moments& moments, const MatrixXd& pooled) {
  const double pooled_cases = 2 + pooled.rows() / 2.0;
  MatrixXd covariance = (moments.Scatter() + pooled_cases * pooled) / (moments.weight() + pooled_cases);
  covariance.diagonal().array() += kNoiseVariance;
  return covariance;
}

// Expectation-maximisation from k-means, in which missing values are summed out too.
std::vector<Moments> FitClass(const Scores& scores, const MatrixXd& pooled, uint32_t seed) {
  const int cases = scores.filled.rows(), size = pooled.rows();
  const Matrix centres =
      learning::KMeans(scores.filled, std::clamp(cases / kCasesPerComponent, 1, kMostComponents), seed)
          .centres;
  const std::vector<int> nearest = learning::NearestCentres(scores.filled, centres);
  std::vector<Moments> components(centres.rows(), Moments(size));
  for (int row = 0; row < cases; ++row)
    components[nearest[row]].Add({scores.filled.row(row).cast<double>()}, 1);
  for (int round = 0; round <= kRounds; ++round) {
    std::erase_if(components, [](const Moments& moments) { return moments.weight() < 0.5; });
    if (round == kRounds) break;
    std::vector<Gaussian> gaussians;
    Eigen::ArrayXd log_weights(components.size()), logs(components.size());
    for (Moments& moments : components) {
      log_weights[gaussians.size()] = std::log(moments.weight());
      gaussians.emplace_back(moments.Mean(), Covariance(moments, pooled));
      moments = Moments(size);
    }
    std::vector<Gaussian::Completion> completed(components.size());
    for (const auto& row : scores.observed.rowwise()) {
      const VectorXd point = row.cast<double>();
      for (size_t k = 0; k < gaussians.size(); ++k)
        logs[k] = log_weights[k] + gaussians[k].At(point, &completed[k]).log;
      const Eigen::ArrayXd shares = (logs - learning::LogSumExp(logs)).exp();
      for (size_t k = 0; k < gaussians.size(); ++k) {
        if (shares[k] > 1e-6) components[k].Add(completed[k], shares[k]);
      }
    }
  }
  return components;
}

}  // namespace

stored::Mixtures FitMixtures(const CaseSet& cases, uint32_t seed) {
  stored::Mixtures mixtures;
  const std::vector<stored::NormalScale> scales = ChooseScales(cases);
  if (scales.empty()) return mixtures;
  mixtures.mutable_scales()->Assign(scales.begin(), scales.end());
  std::vector<Scores> classes;
  // One case of unrelated readings keeps it invertible.
  MatrixXd pooled = MatrixXd::Identity(scales.size(), scales.size());
  int pooled_cases = 1;
  for (int label = 0; label < cases.classes; ++label) {
    const MatrixXd points = classes.emplace_back(ScoresOf(cases, label, scales)).filled.cast<double>();
    if (points.rows() == 0) continue;
    const MatrixXd centred = points.rowwise() - points.colwise().mean();
    pooled += centred.transpose() * centred;
    pooled_cases += points.rows() - 1;
  }
  pooled /= pooled_cases;
  for (int label = 0; label < cases.classes; ++label) {
    const int count = classes[label].filled.rows();
    if (count == 0) continue;
    for (const Moments& moments : FitClass(classes[label], pooled, seed)) {
      const VectorXd mean = moments.Mean();
      const MatrixXd covariance = Covariance(moments, pooled);
      stored::Gaussian& component = *mixtures.add_components();
      component.set_label(label);
      component.set_weight(moments.weight() / count * std::ranges::count(cases.labels, label) / cases.size());
      component.mutable_mean()->Assign(mean.begin(), mean.end());
      component.mutable_covariance()->Assign(covariance.data(), covariance.data() + covariance.size());
    }
  }
  return mixtures;
}

Gaussian::Gaussian(VectorXd mean, const MatrixXd& covariance) : mean_(std::move(mean)) {
  const Eigen::LLT<MatrixXd> factor(covariance);
  precision_ = factor.solve(MatrixXd::Identity(mean_.size(), mean_.size()));
  log_determinant_ = 2 * factor.matrixLLT().diagonal().array().log().sum();
}

// By the Schur complement of the missing values' block in the precision, so a whole point needs no factoring.
Gaussian::Density Gaussian::At(const VectorXd& point, Completion* completion) const {
  VectorXd offset = point - mean_;
  std::vector<int> missing;
  for (int i = 0; i < offset.size(); ++i) {
    if (std::isnan(offset[i])) offset[missing.emplace_back(i)] = 0;
  }
  const VectorXd pull = precision_ * offset;
  double distance = offset.dot(pull), log_determinant = log_determinant_;
  if (!missing.empty()) {
    const Eigen::LLT<MatrixXd> factor(precision_(missing, missing));
    const VectorXd expected = factor.solve(-pull(missing));
    distance += expected.dot(pull(missing));
    log_determinant += 2 * factor.matrixLLT().diagonal().array().log().sum();
    offset(missing) = expected;
    if (completion != nullptr)
      completion->covariance = factor.solve(MatrixXd::Identity(missing.size(), missing.size()));
  }
  if (completion != nullptr) {
    completion->point = mean_ + offset;
    completion->missing = std::move(missing);
  }
  return {-(distance + log_determinant) / 2, std::max(distance, 0.0)};
}

absl::StatusOr<Mixtures> Mixtures::Load(const stored::Mixtures& stored, int signs, int classes) {
  const int size = stored.scales_size();
  const auto fits = [&](const stored::NormalScale& scale) {
    return scale.sign() >= 0 && scale.sign() < signs && scale.readings_size() >= 2 &&
           scale.scores_size() == scale.readings_size();
  };
  const auto is_whole = [&](const stored::Gaussian& one) {
    return one.label() >= 0 && one.label() < classes && one.mean_size() == size &&
           one.covariance_size() == size * size;
  };
  if (!std::ranges::all_of(stored.scales(), fits) || !std::ranges::all_of(stored.components(), is_whole))
    return absl::DataLossError("its mixtures are damaged");
  Mixtures mixtures;
  mixtures.classes_ = classes;
  mixtures.scales_.assign(stored.scales().begin(), stored.scales().end());
  for (const stored::Gaussian& one : stored.components()) {
    mixtures.components_.push_back({one.label(),
                                    std::log(one.weight()),
                                    {Eigen::Map<const VectorXd>(one.mean().data(), size),
                                     Eigen::Map<const MatrixXd>(one.covariance().data(), size, size)}});
  }
  return mixtures;
}

Mixtures::Fit Mixtures::Judge(std::span<const float> signs) const {
  if (components_.empty()) return {Eigen::ArrayXd::Zero(classes_)};
  VectorXd point(scales_.size());
  for (size_t i = 0; i < scales_.size(); ++i) point[i] = NormalScore(scales_[i], signs[scales_[i].sign()]);
  Fit fit{Eigen::ArrayXd::Constant(classes_, -1e9)};
  double nearest = INFINITY;
  for (const auto& [label, log_weight, gaussian] : components_) {
    const Gaussian::Density density = gaussian.At(point);
    fit.log_joint[label] =
        learning::LogSumExp(Eigen::Array2d(fit.log_joint[label], log_weight + density.log));
    nearest = std::min(nearest, density.distance);
  }
  // Wilson and Hilferty's normal form of χ².
  const double observed = point.array().isFinite().count(), variance = 2 / (9 * observed);
  if (observed > 0) fit.strangeness = (std::cbrt(nearest / observed) - 1 + variance) / std::sqrt(variance);
  return fit;
}

}  // namespace tundish::diagnosis
