#include "services/property/method/spread.h"

#include "common/base/status.h"
#include "common/learning/blending.h"
#include "common/learning/conformal.h"
#include "common/learning/extra_trees.h"
#include "common/learning/splits.h"

namespace tundish::property {
namespace {

using Eigen::placeholders::all;
using learning::Matrix;
using learning::Vector;

constexpr int kTerms = 3;
constexpr float kTiny = 1e-6F;
// No coil is taken to be surer than this share of the mean error.
constexpr float kLeastShare = 0.2F;

Vector Disagreement(const Matrix& members) {
  return members.rowwise().maxCoeff() - members.rowwise().minCoeff();
}

// [rows, terms], each with about the mean error as its mean.
Matrix Terms(const saved::Spread& stored, const Vector& by_forest, const Matrix& members) {
  Matrix terms = Matrix::Constant(members.rows(), kTerms, stored.mean_error());
  terms.col(1) = by_forest;
  if (stored.mean_disagreement() > kTiny)
    terms.col(2) = Disagreement(members) * (stored.mean_error() / stored.mean_disagreement());
  return terms;
}

Vector Mix(const saved::Spread& stored, const Matrix& terms, const Vector& weights) {
  return learning::Blend(terms, weights).cwiseMax(kLeastShare * stored.mean_error());
}

Vector WithGaps(const saved::Spread& stored, const Matrix& terms, const Matrix& inputs) {
  Vector spreads = Mix(stored, terms, Vector::Map(stored.weights().data(), kTerms));
  for (int row = 0; row < inputs.rows(); ++row) {
    for (int input = 0; input < inputs.cols(); ++input) {
      if (std::isnan(inputs(row, input))) spreads[row] = std::hypot(spreads[row], stored.gap_errors(input));
    }
  }
  return spreads;
}

}  // namespace

absl::StatusOr<Spread::Fitted> Spread::Fit(const Evidence& evidence, const Vector& errors,
                                           std::span<const int> folds, int groups,
                                           std::span<const float> gap_errors, uint32_t seed) {
  // A mistyped result should not widen the intervals of the coils round it.
  const Vector sizes = errors.cwiseAbs().cwiseMin(learning::ConformalQuantile(errors, 0.99));
  const learning::ExtraTreesOptions options{
      .trees = 32, .least_leaf_rows = std::max<int>(10, sizes.size() / 300), .seed = seed};
  Vector by_forest = Vector::Constant(sizes.size(), sizes.mean());
  for (int fold = 0; fold <= std::ranges::max(folds); ++fold) {
    const auto [train, held_out] = learning::HoldOut(folds, fold);
    if (train.empty()) continue;
    ASSIGN_OR_RETURN(const learning::Forest forest,
                     FitExtraTrees(evidence.features(train, all), sizes(train), options));
    by_forest(held_out) = forest.Predict(evidence.features(held_out, all));
  }
  ASSIGN_OR_RETURN(const learning::Forest forest, FitExtraTrees(evidence.features, sizes, options));

  saved::Spread stored;
  stored.set_forest(forest.Save());
  stored.set_mean_error(std::max(sizes.mean(), kTiny));
  stored.set_mean_disagreement(Disagreement(evidence.members).mean());
  stored.mutable_gap_errors()->Assign(gap_errors.begin(), gap_errors.end());
  const Matrix terms = Terms(stored, by_forest, evidence.members);
  const Vector weights = learning::LikelyWeights(kTerms, groups, [&](const Vector& tried) {
    const Eigen::ArrayXf laplace_scales = Mix(stored, terms, tried);
    return (laplace_scales.log() + sizes.array() / laplace_scales).mean();
  });
  stored.mutable_weights()->Assign(weights.begin(), weights.end());
  return Fitted{stored, WithGaps(stored, terms, evidence.inputs)};
}

absl::StatusOr<Spread> Spread::Load(const saved::Spread& stored, int inputs, int features) {
  if (stored.weights_size() != kTerms || stored.gap_errors_size() != inputs)
    return absl::DataLossError("the intervals do not fit the inputs");
  ASSIGN_OR_RETURN(learning::Forest forest, learning::Forest::Load(stored.forest(), features));
  return Spread(stored, std::move(forest));
}

Vector Spread::Predict(const Evidence& evidence) const {
  return WithGaps(stored_, Terms(stored_, forest_.Predict(evidence.features), evidence.members),
                  evidence.inputs);
}

}  // namespace tundish::property
