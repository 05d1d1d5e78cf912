#include "services/diagnosis/unit_causes/sharpening.h"

#include <algorithm>
#include <cmath>

#include "common/learning/statistics.h"

namespace tundish::diagnosis {
namespace {

using Eigen::ArrayXd;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// The graph's priors count as this many cases.
constexpr double kPriorCases = 40;
// One over the variance that is expected of a bias around 0, of the trust around 1 and of a weight around 0.
constexpr double kBiasPrecision = 15, kTrustPrecision = 10, kWeightPrecision = 2;
// A weight leaves 0 where its gradient is this many standard errors.
constexpr double kThreshold = 2;
constexpr int kLeastCases = 3, kSweeps = 15;
constexpr double kLongestStep = 0.5;

// Coordinate descent by Newton steps on the penalised log-loss.
class Descent {
 public:
  Descent(const VectorXd& priors, const MatrixXd& evidence, std::span<const int> causes)
      : truth_(MatrixXd::Zero(evidence.rows(), evidence.cols())) {
    for (size_t i = 0; i < causes.size(); ++i) truth_(i, causes[i]) = 1;
    odds_ = (evidence.rowwise() + priors.array().log().matrix().transpose()).array().exp();
    totals_ = odds_.rowwise().sum();
  }

  // Moves a coefficient of `x` in one cause's score.
  void Step(int cause, const Eigen::Ref<const VectorXd>& x, double precision, double l1, double& value) {
    const ArrayXd p = odds_.col(cause) / totals_;
    const double slope = ((truth_.col(cause).array() - p) * x.array()).sum() - precision * value;
    if (value == 0 && std::abs(slope) <= l1) return;
    const double curvature = (p * (1 - p) * x.array().square()).sum() + precision;
    const double free = value + slope / curvature;
    const double step =
        std::clamp(std::copysign(std::max(0.0, std::abs(free) - l1 / curvature), free) - value, -kLongestStep,
                   kLongestStep);
    value += step;
    odds_.col(cause) *= (step * x.array()).exp();
    totals_ = odds_.rowwise().sum();
  }

  void StepTrust(const MatrixXd& evidence, double& trust) {
    const Eigen::ArrayXXd weighted = odds_.colwise() / totals_ * evidence.array();
    const ArrayXd means = weighted.rowwise().sum();
    const double slope = truth_.cwiseProduct(evidence).sum() - means.sum() - kTrustPrecision * (trust - 1);
    const double curvature = (weighted * evidence.array()).sum() - means.square().sum() + kTrustPrecision;
    const double step = std::clamp(slope / curvature, -std::min(trust, kLongestStep), kLongestStep);
    trust += step;
    odds_ *= (step * evidence.array()).exp();
    totals_ = odds_.rowwise().sum();
  }

 private:
  // [cases, causes]
  MatrixXd truth_;
  Eigen::ArrayXXd odds_;
  ArrayXd totals_;
};

}  // namespace

Sharpening Sharpening::Fit(const VectorXd& graph_priors, const MatrixXd& evidence, const MatrixXd& readings,
                           std::span<const int> causes) {
  const double cases = causes.size();
  VectorXd counts = VectorXd::Zero(graph_priors.size());
  for (const int cause : causes) counts[cause] += 1;
  Sharpening fit{.priors = (counts + kPriorCases * graph_priors) / (cases + kPriorCases),
                 .biases = VectorXd::Zero(counts.size()),
                 .weights = MatrixXd::Zero(counts.size(), readings.cols())};
  if (causes.empty()) return fit;
  Descent descent(fit.priors, evidence, causes);
  const VectorXd ones = VectorXd::Ones(causes.size());
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    descent.StepTrust(evidence, fit.trust);
    for (int c = 0; c < counts.size(); ++c) {
      if (counts[c] < kLeastCases || counts[c] > cases - kLeastCases) continue;
      descent.Step(c, ones, kBiasPrecision, 0, fit.biases[c]);
      const double l1 = kThreshold * std::sqrt(counts[c] * (1 - counts[c] / cases));
      for (int r = 0; r < readings.cols(); ++r)
        descent.Step(c, readings.col(r), kWeightPrecision, l1, fit.weights(c, r));
    }
  }
  return fit;
}

VectorXd Sharpening::Probabilities(const VectorXd& evidence, const VectorXd& readings) const {
  const VectorXd scores = priors.array().log().matrix() + biases + trust * evidence + weights * readings;
  return (scores.array() - learning::LogSumExp(scores)).exp();
}

}  // namespace tundish::diagnosis
