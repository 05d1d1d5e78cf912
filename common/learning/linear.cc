#include "common/learning/linear.h"

#include <Eigen/Cholesky>
#include <deque>

namespace tundish::learning {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

Eigen::LLT<MatrixXd> Factorised(const NormalEquations& equations, const VectorXd& penalties) {
  MatrixXd penalised = equations.xx;
  // The second term covers the rounding of the sums.
  penalised.diagonal() += penalties + 1e-6 * equations.xx.diagonal();
  return penalised.llt();
}

// Limited-memory BFGS with backtracking. `loss` also writes its gradient.
Vector Minimise(Vector at, int most_steps, absl::FunctionRef<double(const Vector&, Vector&)> loss) {
  constexpr size_t kRemembered = 8;
  std::deque<std::pair<Vector, Vector>> moves_and_changes;
  Vector gradient(at.size()), next_gradient(at.size());
  double value = loss(at, gradient);
  for (int step = 0; step < most_steps && gradient.cwiseAbs().maxCoeff() > 1e-4; ++step) {
    Vector direction = -gradient;
    std::vector<float> shares;
    for (const auto& [move, change] : moves_and_changes)
      direction -= shares.emplace_back(move.dot(direction) / move.dot(change)) * change;
    for (int i = shares.size() - 1; i >= 0; --i) {
      const auto& [move, change] = moves_and_changes[i];
      if (i + 1 == shares.size()) {
        const auto& [last_move, last_change] = moves_and_changes[0];
        direction *= last_move.dot(last_change) / last_change.squaredNorm();
      }
      direction += (shares[i] - change.dot(direction) / move.dot(change)) * move;
    }
    double next = loss(at + direction, next_gradient);
    for (int tries = 0; !(next <= value + 1e-4 * gradient.dot(direction)); ++tries) {
      if (tries == 12) return at;
      direction /= 3;
      next = loss(at + direction, next_gradient);
    }
    at += direction;
    if (direction.dot(next_gradient - gradient) > 0)
      moves_and_changes.emplace_front(direction, next_gradient - gradient);
    if (moves_and_changes.size() > kRemembered) moves_and_changes.pop_back();
    gradient.swap(next_gradient);
    if (std::exchange(value, next) - next < 1e-7) break;
  }
  return at;
}

}  // namespace

Scaling Scaling::Of(const Matrix& x) {
  Eigen::RowVectorXd sum = Eigen::RowVectorXd::Zero(x.cols()), squares = sum;
  for (const auto row : x.rowwise()) sum += row.cast<double>();
  const Eigen::RowVectorXd mean = sum / x.rows();
  for (const auto row : x.rowwise()) squares += (row.cast<double>() - mean).cwiseAbs2();
  const Eigen::RowVectorXd deviation = (squares / x.rows()).cwiseSqrt();
  return {mean.cast<float>(), (deviation.array() > 1e-7 * mean.array().abs() + 1e-30)
                                  .select(deviation.cwiseInverse(), 0)
                                  .cast<float>()};
}

Matrix Scaling::Apply(const Matrix& x) const {
  return (x.rowwise() - mean).array().rowwise() * factor.array();
}

void NormalEquations::Add(const Matrix& x, const Vector& y) {
  if (x.size() > 0) {
    Eigen::MatrixXf products = Eigen::MatrixXf::Zero(x.cols(), x.cols());
    products.selfadjointView<Eigen::Lower>().rankUpdate(x.transpose());
    xx += Eigen::MatrixXf(products.selfadjointView<Eigen::Lower>()).cast<double>();
    xy += (x.transpose() * y).cast<double>();
  }
  yy += y.cast<double>().squaredNorm();
  rows += x.rows();
}

VectorXd SolveRidge(const NormalEquations& equations, const VectorXd& penalties) {
  return Factorised(equations, penalties).solve(equations.xy);
}

VectorXd LikeliestPenalties(const NormalEquations& equations, std::span<const int> groups) {
  constexpr double kLeast = 1e-2;
  constexpr int kUpdates = 8;
  const int columns = groups.size();
  VectorXd penalties(columns);
  for (int c = 0; c < columns; ++c) penalties[c] = groups[c] < 0 ? kLeast : 10;
  for (int update = 0; update < kUpdates && columns > 0; ++update) {
    const Eigen::LLT<MatrixXd> factor = Factorised(equations, penalties);
    const VectorXd weights = factor.solve(equations.xy);
    const VectorXd inverse_diagonal =
        factor.matrixL().solve(MatrixXd::Identity(columns, columns)).colwise().squaredNorm();
    // From 0 to 1: how far the rows, not the penalty, decide each coefficient.
    const VectorXd decided = 1 - penalties.cwiseProduct(inverse_diagonal).array();
    const double error = equations.yy - weights.dot(2 * equations.xy - equations.xx * weights);
    const double noise = std::max(error, 1e-6 * equations.yy) / std::max(1.0, equations.rows - decided.sum());
    std::map<int, std::pair<double, double>> sums;
    for (int c = 0; c < columns; ++c) {
      sums[groups[c]].first += decided[c];
      sums[groups[c]].second += weights[c] * weights[c];
    }
    for (int c = 0; c < columns; ++c) {
      const auto [count, squares] = sums[groups[c]];
      if (groups[c] >= 0) penalties[c] = squares > 0 ? std::clamp(noise * count / squares, kLeast, 1e8) : 1e8;
    }
  }
  return penalties;
}

int ForwardSelection::Best() const {
  int best = 0;
  for (int column = 1; column < xy_.size(); ++column) best = Gain(column) > Gain(best) ? column : best;
  return best;
}

void ForwardSelection::Take(int column, VectorXd products) {
  if (squares_[column] <= least_[column]) return;
  const double length = std::sqrt(squares_[column]);
  for (const VectorXd& earlier : factor_) products -= earlier[column] * earlier;
  products /= length;
  products[column] = length;
  xy_ -= target_.emplace_back(xy_[column] / length) * products;
  squares_ -= products.cwiseAbs2();
  squares_[column] = 0;
  factor_.push_back(std::move(products));
  taken_.push_back(column);
}

VectorXd ForwardSelection::Coefficients() const {
  VectorXd coefficients = VectorXd::Map(target_.data(), target_.size());
  for (int i = taken_.size() - 1; i >= 0; --i) {
    for (int later = i + 1; later < taken_.size(); ++later)
      coefficients[i] -= factor_[i][taken_[later]] * coefficients[later];
    coefficients[i] /= factor_[i][taken_[i]];
  }
  return coefficients;
}

Matrix Logistic::Probabilities(const Matrix& x) const {
  Matrix scores = x.lazyProduct(weights.transpose()).rowwise() + bias;
  for (auto row : scores.rowwise()) {
    row = (row.array() - row.maxCoeff()).exp();
    row /= row.sum();
  }
  return scores;
}

Logistic FitLogistic(const Matrix& x, std::span<const int> labels, int classes,
                     const LogisticOptions& options, std::span<const float> row_weights) {
  const int rows = x.rows(), columns = x.cols();
  Vector shares = row_weights.empty() ? Vector::Ones(rows).eval() : Vector::Map(row_weights.data(), rows);
  const float total = shares.sum();
  shares /= total;
  const float penalty = options.penalty / total;
  const Scaling scaling = Scaling::Of(x);
  // Shrunk so that a heavy penalty does not make the weights' curvature dwarf the bias's.
  const float shrunk = 1 / std::sqrt(1 + 4 * penalty);
  Eigen::MatrixXf z(rows, columns + 1);
  z.leftCols(columns) = shrunk * scaling.Apply(x);
  z.col(columns).setOnes();
  Vector penalties = Vector::Constant(columns + 1, penalty * shrunk * shrunk);
  penalties[columns] = 0.02F / total;

  Eigen::MatrixXf scores(rows, classes);
  const auto loss = [&](const Vector& at, Vector& gradient) {
    const auto weights = at.reshaped(columns + 1, classes);
    for (int c = 0; c < classes; ++c)
      scores.col(c).noalias() = z * at.segment(c * (columns + 1), columns + 1);
    scores.colwise() -= scores.rowwise().maxCoeff().eval();
    double value = (penalties.asDiagonal() * weights.cwiseAbs2()).sum() / 2;
    for (int row = 0; row < rows; ++row) value -= shares[row] * scores(row, labels[row]);
    scores = scores.array().max(-60).exp();
    const Vector sums = scores.rowwise().sum();
    value += (shares.array() * sums.array().log()).cast<double>().sum();
    scores.array().colwise() *= shares.cwiseQuotient(sums).eval().array();
    for (int row = 0; row < rows; ++row) scores(row, labels[row]) -= shares[row];
    for (int c = 0; c < classes; ++c) {
      gradient.segment(c * (columns + 1), columns + 1) =
          z.transpose() * scores.col(c) + penalties.cwiseProduct(weights.col(c));
    }
    return value;
  };
  const Vector best = Minimise(Vector::Zero((columns + 1) * classes), options.most_steps, loss);
  const Matrix scaled = best.reshaped(columns + 1, classes).transpose();
  Logistic model{scaled.leftCols(columns).array().rowwise() * (shrunk * scaling.factor).array()};
  model.bias = (scaled.col(columns) - model.weights * scaling.mean.transpose()).transpose();
  return model;
}

}  // namespace tundish::learning
