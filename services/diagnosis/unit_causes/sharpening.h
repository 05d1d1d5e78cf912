// What confirmed cases add to a graph's ranking.
#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

namespace tundish::diagnosis {

// A cause's score is ln prior + bias + trust * the log-likelihood of its signs + weights · readings, and the
// probabilities are the softmax of the scores. Without cases it is the graph's own answer.
struct Sharpening {
  // `evidence` is [cases, causes] of log-likelihoods; `readings` is [cases, readings] in standard deviations,
  // 0 where one is missing. Weights have an L1 penalty at which a reading that is only noise seldom gets one.
  static Sharpening Fit(const Eigen::VectorXd& graph_priors, const Eigen::MatrixXd& evidence,
                        const Eigen::MatrixXd& readings, std::span<const int> causes);

  Eigen::VectorXd Probabilities(const Eigen::VectorXd& evidence, const Eigen::VectorXd& readings) const;

  Eigen::VectorXd priors, biases;
  double trust = 1;
  // [causes, readings]
  Eigen::MatrixXd weights;
};

}  // namespace tundish::diagnosis
