// Joins the members' opinions into calibrated probabilities: a softmax of their weighted sum, with weights
// that depend on how much of a case is missing.
#pragma once

#include <span>

#include "services/diagnosis/cases/case_set.h"

namespace tundish::diagnosis {

// What the members say of one case.
struct Opinions {
  enum { kTrees, kTan, kMixtures, kPriors, kMembers };

  // `logs` is [classes, members]: logarithms of probabilities, but for a constant in each column.
  Opinions(const Eigen::ArrayXXd& logs, double missing_share);

  // [classes, terms]
  Eigen::MatrixXd terms;
  double missing = 0;
};

class Pool {
 public:
  // The shares of missing signs that have weights of their own. Those in between are interpolated.
  static constexpr int kKnots = 5;
  static constexpr int kTerms = 6;

  // The weights that it starts from, and keeps where there is little evidence.
  Pool();
  // kKnots × kTerms of them.
  explicit Pool(std::span<const float> weights);

  // For the least log-loss on cases that the members did not see.
  static Pool Fit(std::span<const Opinions* const> opinions, std::span<const int> labels);

  Eigen::ArrayXd Probabilities(const Opinions& opinions) const;
  const Eigen::VectorXd& weights() const { return weights_; }

 private:
  Eigen::VectorXd weights_;
};

}  // namespace tundish::diagnosis
