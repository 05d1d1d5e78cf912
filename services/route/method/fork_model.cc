#include "services/route/method/fork_model.h"

#include "common/base/status.h"

namespace tundish::route {
namespace {

using Eigen::placeholders::all;

constexpr int kFolds = 5;
// More rows than this cost time, and hardly change an outcome model.
constexpr int kMostRowsOfAFit = 50'000;

// What the logistic models are given: the expected outcome, a column for each route, then any inputs.
Matrix EndingInputs(const Vector& expected, std::span<const int> taken, int routes, const Matrix& x) {
  Matrix inputs = Matrix::Zero(expected.size(), 1 + routes + x.cols());
  inputs.col(0) = expected;
  for (int row = 0; row < expected.size(); ++row) inputs(row, 1 + taken[row]) = 1;
  inputs.rightCols(x.cols()) = x;
  return inputs;
}

RouteSet CarriedBy(const Practice& practice, const float* x,
                   const Eigen::Ref<const Eigen::RowVectorXf>& chances) {
  RouteSet carried = 0;
  for (int route = 0; route < chances.size(); ++route)
    carried |= practice.Objection(x, route, chances[route]) == Practice::kCarried ? 1U << route : 0;
  return carried;
}

// Outcome models that each leave one fold out.
class CrossFit {
 public:
  static absl::StatusOr<CrossFit> Make(const Choices& choices, std::span<const int> folds, uint32_t seed) {
    CrossFit fit;
    Matrix as_taken(choices.y.size(), 3);
    for (int fold = 0; fold < kFolds; ++fold) {
      const learning::Split parts = learning::HoldOut(folds, fold);
      ASSIGN_OR_RETURN(
          fit.models_[fold],
          OutcomeModel::Fit(choices.Select(learning::SampleOf(parts.train, kMostRowsOfAFit, seed)), true,
                            seed));
      fit.parts_[fold] = fit.models_[fold].Parts(choices.x);
      for (const int row : parts.held_out) {
        for (int part = 0; part < 3; ++part)
          as_taken(row, part) = fit.parts_[fold][part](row, choices.taken[row]);
      }
    }
    Vector left = choices.y - as_taken.col(0);
    const float curve_share = ShareOf(as_taken.col(1), left);
    left -= curve_share * as_taken.col(1);
    const float tree_share = ShareOf(as_taken.col(2), left);
    fit.errors_ = left - tree_share * as_taken.col(2);
    for (OutcomeModel& model : fit.models_)
      std::tie(model.curve_share, model.tree_share) = std::tie(curve_share, tree_share);
    return fit;
  }

  // [units, routes], by the model without that fold.
  Matrix Expected(int fold) const { return models_[fold].Sum(parts_[fold]); }
  // Each unit's outcome less what was expected of it on its route by the model that had not seen it.
  const Vector& errors() const { return errors_; }

  absl::StatusOr<OutcomeModel> FitOnAll(const Choices& choices, uint32_t seed) const {
    const Rows sample = learning::SampleRows(choices.y.size(), kMostRowsOfAFit, seed);
    ASSIGN_OR_RETURN(OutcomeModel model,
                     OutcomeModel::Fit(choices.Select(sample), models_[0].tree_share > 0, seed));
    model.curve_share = models_[0].curve_share;
    model.tree_share = models_[0].tree_share;
    return model;
  }

 private:
  // The least-squares weight of a part, or 0 if it is within two standard errors of that.
  static float ShareOf(const Vector& part, const Vector& left) {
    const Eigen::ArrayXd products = part.cwiseProduct(left).cast<double>();
    if (products.sum() <= 2 * std::sqrt(products.square().sum())) return 0;
    return std::min(1.0, products.sum() / part.squaredNorm());
  }

  std::array<OutcomeModel, kFolds> models_;
  std::array<std::array<Matrix, 3>, kFolds> parts_;
  Vector errors_;
};

void FitEndings(const Choices& choices, const Endings& endings, const Vector& expected, ForkModel& model) {
  const Rows rows = learning::SampleRows(expected.size(), kMostRowsOfAFit, 0);
  const Choices sample = choices.Select(rows);
  const Vector as_routed = (expected - endings.later_gains)(rows);
  model.classes =
      learning::FitLogistic(EndingInputs(as_routed, sample.taken, choices.routes, Matrix(rows.size(), 0)),
                            learning::Take(endings.classes, rows), endings.class_count, {});
  model.rejects =
      learning::FitLogistic(EndingInputs(as_routed, sample.taken, choices.routes, sample.x),
                            learning::Take(endings.rejected, rows), 2, {.penalty = 10.0 + sample.x.cols()});
  model.least = (choices.y - endings.later_gains).minCoeff();
  model.most = (choices.y - endings.later_gains).maxCoeff();
}

}  // namespace

Advice ForkModel::Advise(const Matrix& unit, RouteSet open, bool strange) const {
  Advice advice{.expected = outcome.Predict(unit), .chances = practice.Chances(unit)};
  const int routes = advice.expected.size();
  std::vector<int> each(routes);
  RouteSet offered = 0;
  for (int route = 0; route < routes; ++route) {
    const int objection =
        advice.objections.emplace_back(practice.Objection(unit.data(), route, advice.chances[route]));
    offered |= objection == Practice::kCarried ? open & 1U << route : 0;
    each[route] = route;
  }
  if (offered == 0 || strange || !gain_is_shown) {
    advice.basis = offered == 0 || strange ? Basis::kUnlikeHistory : Basis::kNotEnoughEvidence;
    advice.route = BestOf(offered == 0 ? open : offered, advice.chances);
  } else {
    const Policy::Pick pick =
        policy.Choose({unit.data(), static_cast<size_t>(unit.size())}, offered, advice.expected);
    advice.route = pick.route;
    advice.leaf = pick.leaf;
    advice.basis = pick.by_rule ? Basis::kRule : Basis::kBestExpected;
  }
  advice.expected = advice.expected.cwiseMax(least).cwiseMin(most);
  const Matrix inputs = EndingInputs(advice.expected, each, routes, unit.replicate(routes, 1));
  advice.class_probabilities = classes.Probabilities(inputs.leftCols(1 + routes));
  advice.reject_risks = rejects.Probabilities(inputs).col(1);
  return advice;
}

absl::StatusOr<TrainedFork> TrainFork(const Choices& choices, const Endings& endings,
                                      const ForkOptions& options) {
  const int units = choices.y.size();
  const std::vector<int> folds = learning::GroupFolds(choices.groups, kFolds, options.seed);
  TrainedFork trained{.comparisons = std::vector<Comparison>(units)};
  ForkModel& model = trained.model;
  Matrix chances;
  model.practice = Practice::Fit(choices, folds, chances);
  ASSIGN_OR_RETURN(const CrossFit fits, CrossFit::Make(choices, folds, options.seed));
  Vector weights(units);
  std::vector<RouteSet> carried(units);
  for (int row = 0; row < units; ++row) {
    weights[row] = InverseChance(chances(row, choices.taken[row]), model.practice.shares[choices.taken[row]]);
    carried[row] = CarriedBy(model.practice, choices.x.row(row).data(), chances.row(row));
    if (carried[row] == 0) carried[row] = 1U << BestOf(~0U, chances.row(row));
    trained.share_with_choice += std::popcount(carried[row]) > 1 ? 1.0 / units : 0;
  }
  const Vector weighted_errors = fits.errors().cwiseProduct(weights);
  const auto fit_policy = [&](const Rows& rows, const Matrix& expected) {
    if (options.on_classes)
      return Policy::FitOnClasses(choices.Select(rows), learning::Take(endings.classes, rows), options.tree,
                                  options.seed);
    return Policy::Fit(choices.Select(rows),
                       {expected(rows, all), weighted_errors(rows), learning::Take(carried, rows)},
                       options.tree);
  };

  for (int fold = 0; fold < kFolds; ++fold) {
    const learning::Split parts = learning::HoldOut(folds, fold);
    const Matrix expected = fits.Expected(fold);
    const Policy policy = fit_policy(parts.train, expected);
    for (const int row : parts.held_out) {
      Eigen::RowVectorXf corrected = expected.row(row);
      const int taken = choices.taken[row];
      const int advised = policy
                              .Choose({choices.x.row(row).data(), static_cast<size_t>(choices.x.cols())},
                                      carried[row], corrected)
                              .route;
      trained.comparisons[row] = {choices.y[row], expected(row, taken), expected(row, advised),
                                  advised == taken ? weights[row] : 0};
      trained.share_changed += advised == taken ? 0 : 1.0 / units;
    }
  }
  trained.gain = EstimateGain(trained.comparisons, choices.groups);
  model.gain_is_shown = trained.gain.IsShown();
  ASSIGN_OR_RETURN(model.outcome, fits.FitOnAll(choices, options.seed));
  model.policy = fit_policy(learning::SampleRows(units, units, 0), model.outcome.Predict(choices.x));
  FitEndings(choices, endings, choices.y - fits.errors(), model);
  return trained;
}

}  // namespace tundish::route
