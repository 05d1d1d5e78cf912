#include "services/diagnosis/cases/pool.h"

#include <algorithm>

namespace tundish::diagnosis {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int kTerms = Pool::kTerms;
constexpr int kWeights = Pool::kKnots * kTerms;
// No member's word counts for more than this, in natural logarithms.
constexpr double kSurest = 15;
// The penalties on a weight's distance from its start, and from the same weight at the next knot.
constexpr double kToStart = 2, kToNeighbour = 20;
constexpr int kSteps = 8;

// The first weight of the knot below, and the share that the knot above has.
std::pair<int, double> Between(double missing) {
  const double place = missing * (Pool::kKnots - 1);
  const int knot = std::min<int>(place, Pool::kKnots - 2);
  return {knot * kTerms, place - knot};
}

MatrixXd Smoothness() {
  MatrixXd steps = MatrixXd::Zero(kWeights - kTerms, kWeights);
  steps.diagonal().setConstant(1);
  steps.diagonal(kTerms).setConstant(-1);
  return kToStart * MatrixXd::Identity(kWeights, kWeights) + kToNeighbour * steps.transpose() * steps;
}

// Minimises a quadratic model by coordinates. Only the priors, which every member has counted once, may get a
// negative weight.
VectorXd BoundedStep(const VectorXd& weights, VectorXd gradient, const MatrixXd& curvature) {
  VectorXd step = VectorXd::Zero(kWeights);
  for (int sweep = 0; sweep < 300; ++sweep) {
    for (int i = 0; i < kWeights; ++i) {
      double move = -gradient[i] / curvature(i, i);
      if (i % kTerms != Opinions::kPriors) move = std::max(move, -weights[i] - step[i]);
      step[i] += move;
      gradient += move * curvature.col(i);
    }
  }
  return step;
}

}  // namespace

Opinions::Opinions(const Eigen::ArrayXXd& logs, double missing_share)
    : terms(logs.rows(), kTerms), missing(missing_share) {
  for (int member = 0; member < kMembers; ++member) {
    const Eigen::ArrayXd doubt = learning::LogSumExp(logs.col(member)) - logs.col(member);
    terms.col(member) = -doubt.min(kSurest);
    // These two are often far too sure, and then only the order of magnitude of their doubt tells something.
    if (member == kTan || member == kMixtures) terms.col(kMembers + member - kTan) = -doubt.min(1e3).log1p();
  }
}

Pool::Pool() : weights_(Eigen::Vector<double, kTerms>(0.5, 0.1, 0.1, 0, 0.3, 0.3).replicate(kKnots, 1)) {}

Pool::Pool(std::span<const float> weights)
    : weights_(Eigen::Map<const Vector>(weights.data(), weights.size()).cast<double>()) {}

Eigen::ArrayXd Pool::Probabilities(const Opinions& opinions) const {
  const auto [first, share] = Between(opinions.missing);
  const Eigen::ArrayXd scores = opinions.terms * ((1 - share) * weights_.segment(first, kTerms) +
                                                  share * weights_.segment(first + kTerms, kTerms));
  return (scores - learning::LogSumExp(scores)).exp();
}

// Newton's method, with each step halved until it helps.
Pool Pool::Fit(std::span<const Opinions* const> opinions, std::span<const int> labels) {
  Pool pool;
  const VectorXd start = pool.weights_;
  const MatrixXd penalty = Smoothness();
  const auto loss = [&](const Pool& tried) {
    double sum = (tried.weights_ - start).dot(penalty * (tried.weights_ - start)) / 2;
    for (size_t i = 0; i < labels.size(); ++i) sum -= std::log(tried.Probabilities(*opinions[i])[labels[i]]);
    return sum;
  };
  double least = loss(pool);
  for (int round = 0; round < kSteps; ++round) {
    VectorXd gradient = penalty * (pool.weights_ - start);
    MatrixXd curvature = penalty;
    for (size_t i = 0; i < labels.size(); ++i) {
      const auto [first, share] = Between(opinions[i]->missing);
      const VectorXd p = pool.Probabilities(*opinions[i]);
      MatrixXd terms(p.size(), 2 * kTerms);
      terms << (1 - share) * opinions[i]->terms, share * opinions[i]->terms;
      terms.rowwise() -= (p.transpose() * terms).eval();
      gradient.segment(first, 2 * kTerms) -= terms.row(labels[i]);
      curvature.block(first, first, 2 * kTerms, 2 * kTerms) += terms.transpose() * (p.asDiagonal() * terms);
    }
    VectorXd step = BoundedStep(pool.weights_, gradient, curvature);
    for (; step.norm() > 1e-3; step /= 2) {
      Pool tried = pool;
      tried.weights_ += step;
      if (const double now = loss(tried); now < least) {
        pool = tried;
        least = now;
        break;
      }
    }
    if (step.norm() <= 1e-2) break;
  }
  return pool;
}

}  // namespace tundish::diagnosis
