#include "services/route/method/outcome_model.h"

#include <numeric>

#include "common/base/status.h"
#include "common/learning/boosting.h"

namespace tundish::route {
namespace {

using Eigen::VectorXd;
using Eigen::placeholders::all;
using Feature = OutcomeModel::Feature;
using learning::NormalEquations;

// Inputs get slopes of their own on each route up to these limits, for the sake of time.
constexpr int kMostInputsByRoute = 32, kMostSlopesByRoute = 400;
constexpr int kMostCurvedInputs = 14;
constexpr int kMostCurves = 60;
constexpr int kBlockRows = 2048;

// Scaled, with the projection as the last column.
Matrix InputsOf(const OutcomeModel& model, const Matrix& x) {
  Matrix z(x.rows(), x.cols() + 1);
  z.leftCols(x.cols()) = model.scaling.Apply(x);
  z.col(x.cols()) = z.leftCols(x.cols()).lazyProduct(model.direction);
  return z;
}

float ValueOf(const Feature& feature, const float* z) {
  // Curves level off, so that a stray unit neither bends them nor gets a wild answer.
  const auto tame = [&](int input) { return std::clamp(z[input], -3.0F, 3.0F); };
  switch (feature.shape) {
    case Feature::kLine:
      return z[feature.input];
    case Feature::kHinge:
      return std::abs(tame(feature.input) - feature.knot);
    case Feature::kStep:
      return z[feature.input] > feature.knot ? 1 : -1;
    case Feature::kProduct:
      return tame(feature.input) * tame(feature.other_input);
    default:
      return 1;
  }
}

Matrix Expand(const std::vector<Feature>& features, const Matrix& z) {
  Matrix values(z.rows(), features.size());
  for (int row = 0; row < z.rows(); ++row) {
    for (size_t f = 0; f < features.size(); ++f) values(row, f) = ValueOf(features[f], &z(row, 0));
  }
  return values;
}

Vector SharedSlopes(const Matrix& z, const Vector& y) {
  NormalEquations sums(z.cols());
  for (int row = 0; row < z.rows(); row += kBlockRows) {
    const int count = std::min<int>(kBlockRows, z.rows() - row);
    sums.Add(z.middleRows(row, count), y.segment(row, count));
  }
  return SolveRidge(sums, LikeliestPenalties(sums, std::vector<int>(z.cols()))).cast<float>();
}

// Best first, by what the shared slopes leave of each input's effect on each route, then by those slopes.
std::vector<int> RankInputs(const Choices& choices, const Matrix& z, const Vector& y, const Vector& slopes) {
  const Vector left = y - z * slopes;
  Vector scores =
      (slopes.cwiseAbs2() * (0.1F * z.rows() * z.rows() / (left.squaredNorm() + 1e-9F))).cwiseMin(10);
  for (int route = 0; route < choices.routes; ++route) {
    const Rows rows = choices.RowsOn(route);
    for (int c = 0; c < z.cols() && !rows.empty(); ++c) {
      const Vector values = z(rows, c);
      scores[c] += rows.size() * (std::pow(learning::Pearson(values, left(rows)), 2) +
                                  std::pow(learning::Pearson(values.cwiseAbs(), left(rows)), 2));
    }
  }
  std::vector<int> order(z.cols());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int c) { return scores[c]; });
  return order;
}

// The constant, a line for each input in ranked order, then the curves to choose from.
std::vector<Feature> CandidateFeatures(const Matrix& z, std::vector<int> ranked) {
  std::vector<Feature> features = {{}};
  for (const int input : ranked) features.push_back({Feature::kLine, input});
  ranked.resize(std::min<size_t>(ranked.size(), kMostCurvedInputs));
  ranked.push_back(z.cols() - 1);
  for (size_t i = 0; i < ranked.size(); ++i) {
    const std::vector<float> sorted = learning::SortedColumn(z, ranked[i]);
    for (const auto& [shape, parts] : {std::pair{Feature::kHinge, 6}, {Feature::kStep, 12}}) {
      float last = sorted.front();
      for (int part = 1; part < parts; ++part) {
        const float knot = sorted[sorted.size() * part / parts];
        if (std::exchange(last, knot) < knot && knot < sorted.back())
          features.push_back({shape, ranked[i], 0, knot});
      }
    }
    for (size_t other = 0; other <= i; ++other)
      features.push_back({Feature::kProduct, ranked[i], ranked[other]});
  }
  return features;
}

// A regression's columns: each feature on each route alone, then each on all routes.
class Columns {
 public:
  Columns(const Choices& choices, const Matrix& z, const Vector& y, const std::vector<Feature>& features)
      : features_(features.size()), routes_(choices.routes), sums_(routes_ + 1, NormalEquations(features_)) {
    for (int route = 0; route < routes_; ++route) {
      const Rows rows = choices.RowsOn(route);
      for (size_t first = 0; first < rows.size(); first += kBlockRows) {
        const Rows block(rows.begin() + first, rows.begin() + std::min(first + kBlockRows, rows.size()));
        sums_[route].Add(Expand(features, z(block, all)), y(block));
      }
      sums_[routes_].xx += sums_[route].xx;
      sums_[routes_].xy += sums_[route].xy;
    }
  }

  int count() const { return features_ * (routes_ + 1); }
  int OnRoute(int feature, int route) const { return route * features_ + feature; }
  int OnAll(int feature) const { return OnRoute(feature, routes_); }

  VectorXd Squares() const {
    return Join([&](int route) { return sums_[route].xx.diagonal(); });
  }
  VectorXd WithTarget() const {
    return Join([&](int route) { return sums_[route].xy; });
  }
  VectorXd ProductsOf(int column) const {
    const int feature = column % features_, own = column / features_;
    return Join([&](int route) -> VectorXd {
      if (route != own && std::max(route, own) < routes_) return VectorXd::Zero(features_);
      return sums_[std::min(route, own)].xx.col(feature);
    });
  }

  // [routes, features]
  Matrix WeightsOf(const learning::ForwardSelection& selection) const {
    Matrix weights = Matrix::Zero(routes_ + 1, features_);
    weights.reshaped<Eigen::RowMajor>()(selection.taken()) = selection.Coefficients().cast<float>();
    return weights.topRows(routes_).rowwise() + weights.row(routes_);
  }

 private:
  VectorXd Join(absl::FunctionRef<VectorXd(int route)> part) const {
    VectorXd joined(count());
    for (int route = 0; route <= routes_; ++route) joined.segment(route * features_, features_) = part(route);
    return joined;
  }

  const int features_, routes_;
  std::vector<NormalEquations> sums_;
};

void FitLinesAndCurves(const Columns& columns, const Vector& y, int inputs, int routes, OutcomeModel& model) {
  enum { kFree = -1, kShared, kByRoute };
  std::vector<int> straight, groups;
  const auto add = [&](int column, int group) { straight.push_back(column), groups.push_back(group); };
  for (int route = 0; route < routes; ++route) add(columns.OnRoute(0, route), kFree);
  for (int feature = 1; feature <= inputs; ++feature) {
    add(columns.OnAll(feature), kShared);
    for (int route = 0;
         route < routes && feature <= std::min(kMostInputsByRoute, kMostSlopesByRoute / routes); ++route)
      add(columns.OnRoute(feature, route), kByRoute);
  }
  NormalEquations sums(straight.size());
  for (size_t i = 0; i < straight.size(); ++i) sums.xx.col(i) = columns.ProductsOf(straight[i])(straight);
  sums.xy = columns.WithTarget()(straight);
  sums.yy = y.squaredNorm();
  sums.rows = y.size();
  VectorXd penalties = VectorXd::Constant(columns.count(), 3);
  penalties(straight) = LikeliestPenalties(sums, groups);

  learning::ForwardSelection selection(columns.Squares() + penalties, columns.WithTarget());
  double error = sums.yy;
  const auto take = [&](int column) {
    error -= selection.Gain(column);
    selection.Take(column, columns.ProductsOf(column));
  };
  for (const int column : straight) take(column);
  model.lines = columns.WeightsOf(selection);
  // What the best of so many columns would gain by chance, in units of the noise's variance.
  const double by_chance = 2 * std::log(columns.count());
  for (int curves = 0; curves < std::min<int>(kMostCurves, y.size() / 30); ++curves) {
    const int best = selection.Best();
    if (selection.Gain(best) <= by_chance * std::max(error, 1e-4 * sums.yy) / y.size()) break;
    take(best);
  }
  model.curves = columns.WeightsOf(selection) - model.lines;
}

void DropUnusedFeatures(OutcomeModel& model) {
  Rows used;
  for (int f = 0; f < model.features.size(); ++f) {
    if (f == 0 || !model.lines.col(f).isZero(0) || !model.curves.col(f).isZero(0)) used.push_back(f);
  }
  model.features = learning::Take(model.features, used);
  model.lines = model.lines(all, used).eval();
  model.curves = model.curves(all, used).eval();
}

absl::Status FitTrees(const Choices& choices, const Matrix& z, uint32_t seed, OutcomeModel& model) {
  constexpr size_t kLeastRows = 100;
  const Matrix fitted = model.Predict(choices.x);
  std::vector<learning::Forest> trees(choices.routes);
  for (int route = 0; route < choices.routes; ++route) {
    const Rows rows = choices.RowsOn(route);
    if (rows.size() < kLeastRows) continue;
    ASSIGN_OR_RETURN(trees[route], learning::FitBoosting(z(rows, all), choices.y(rows) - fitted(rows, route),
                                                         {.rounds = 100,
                                                          .rate = 0.06,
                                                          .leaves = rows.size() < 5000 ? 10 : 24,
                                                          .column_share = 1,
                                                          .random_thresholds = true,
                                                          .seed = seed}));
  }
  model.trees = std::move(trees);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<OutcomeModel> OutcomeModel::Fit(const Choices& choices, bool with_trees, uint32_t seed) {
  OutcomeModel model{.scaling = learning::Scaling::Of(choices.x)};
  const learning::Scaling y_scaling = learning::Scaling::Of(choices.y);
  const Vector y = y_scaling.Apply(choices.y);
  const Matrix scaled = model.scaling.Apply(choices.x);
  const Vector slopes = SharedSlopes(scaled, y);
  model.direction = slopes * learning::Scaling::Of(scaled * slopes).factor[0];
  const Matrix z = InputsOf(model, choices.x);
  model.features = CandidateFeatures(z, RankInputs(choices, scaled, y, slopes));
  FitLinesAndCurves(Columns(choices, z, y, model.features), y, scaled.cols(), choices.routes, model);
  const float deviation = y_scaling.factor[0] == 0 ? 0 : 1 / y_scaling.factor[0];
  model.lines *= deviation;
  model.curves *= deviation;
  model.lines.col(0).array() += y_scaling.mean[0];
  DropUnusedFeatures(model);
  if (with_trees) RETURN_IF_ERROR(FitTrees(choices, z, seed, model));
  return model;
}

std::array<Matrix, 3> OutcomeModel::Parts(const Matrix& x) const {
  const Matrix z = InputsOf(*this, x), values = Expand(features, z);
  std::array<Matrix, 3> parts = {values.lazyProduct(lines.transpose()),
                                 values.lazyProduct(curves.transpose()),
                                 Matrix::Zero(x.rows(), lines.rows())};
  for (size_t route = 0; route < trees.size(); ++route) parts[2].col(route) = trees[route].Predict(z);
  return parts;
}

}  // namespace tundish::route
