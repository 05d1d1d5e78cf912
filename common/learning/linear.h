// Ridge regression, stepwise choice of its columns, and multinomial logistic regression. No value may be
// missing.
#pragma once

#include <span>
#include <vector>

#include "common/learning/statistics.h"

namespace tundish::learning {

// Brings columns to mean 0 and standard deviation 1. A constant column becomes 0.
struct Scaling {
  static Scaling Of(const Matrix& x);
  Matrix Apply(const Matrix& x) const;

  Eigen::RowVectorXf mean, factor;
};

// All that least squares needs to know of its rows.
struct NormalEquations {
  explicit NormalEquations(int columns)
      : xx(Eigen::MatrixXd::Zero(columns, columns)), xy(Eigen::VectorXd::Zero(columns)) {}

  // Sums in single precision within a call, so give it scaled columns, a few thousand rows at a time.
  void Add(const Matrix& x, const Vector& y);

  Eigen::MatrixXd xx;
  Eigen::VectorXd xy;
  double yy = 0;
  int64_t rows = 0;
};

// Minimises the squared error plus each coefficient's square times its penalty, which is above 0.
Eigen::VectorXd SolveRidge(const NormalEquations& equations, const Eigen::VectorXd& penalties);

// The penalties under which the rows are likeliest (MacKay's evidence updates). Columns of one group share a
// penalty, and those of group -1 have next to none.
Eigen::VectorXd LikeliestPenalties(const NormalEquations& equations, std::span<const int> groups);

// Least squares that takes columns one at a time, and needs the products of only those that it takes.
class ForwardSelection {
 public:
  // For each column: its product with itself, plus any penalty, and with the target.
  ForwardSelection(const Eigen::VectorXd& squares, Eigen::VectorXd xy)
      : least_(1e-7 * squares), squares_(squares), xy_(std::move(xy)) {}

  // How far taking the column would lower the squared error.
  double Gain(int column) const {
    return squares_[column] > least_[column] ? xy_[column] * xy_[column] / squares_[column] : 0;
  }
  int Best() const;
  // `products` are the column's with every column. One that adds nothing new is not taken.
  void Take(int column, Eigen::VectorXd products);

  const std::vector<int>& taken() const { return taken_; }
  // One for each column taken.
  Eigen::VectorXd Coefficients() const;

 private:
  // The last two are of what the columns taken leave unexplained.
  Eigen::VectorXd least_, squares_, xy_;
  std::vector<int> taken_;
  // Columns of the Cholesky factor, and the target in their basis.
  std::vector<Eigen::VectorXd> factor_;
  std::vector<double> target_;
};

struct Logistic {
  // [rows, classes]
  Matrix Probabilities(const Matrix& x) const;

  // [classes, columns]
  Matrix weights;
  Eigen::RowVectorXf bias;
};

struct LogisticOptions {
  // Half of it times the squared weights of the scaled columns is added to the rows' summed log-loss.
  double penalty = 1;
  int most_steps = 100;
};

// Labels are below `classes`. Without `row_weights`, each row counts once. A class without rows gets a small
// probability.
Logistic FitLogistic(const Matrix& x, std::span<const int> labels, int classes,
                     const LogisticOptions& options, std::span<const float> row_weights = {});

}  // namespace tundish::learning
