#include "services/property/method/ranking.h"

#include "common/base/status.h"
#include "common/learning/metrics.h"
#include "services/property/method/presets.h"

namespace tundish::property {
namespace {

constexpr int kMostTrainingRows = 12'000;
constexpr int kMostHeldOutRows = 3000;
// Fewer held-out rows are shuffled several times.
constexpr int kLeastShuffledRows = 1000;

}  // namespace

Validation::Validation(const TargetData& data, uint32_t seed) {
  const learning::Split split = data.SplitAt(0);
  const Categories categories = data.FitCategories(split.train);
  train = data.ExamplesOf(learning::SampleOf(split.train, kMostTrainingRows, seed), categories);
  held_out = data.ExamplesOf(learning::SampleOf(split.held_out, kMostHeldOutRows, seed), categories);
}

absl::StatusOr<Ranking> RankFeatures(const TargetData& data, const Validation& validation, uint32_t seed) {
  const gcn::Examples& train = validation.train;
  learning::BoostingOptions options = QuickBoosting(train.x.rows());
  options.seed = seed;
  ASSIGN_OR_RETURN(const learning::Forest model, learning::FitBoosting(train.x, train.y, options));

  const int repeats = (kLeastShuffledRows - 1) / validation.held_out.x.rows() + 1;
  Matrix x = validation.held_out.x.replicate(repeats, 1);
  const Vector y = validation.held_out.y.replicate(repeats, 1);
  const Vector measured = FromLearned(data.scale, y), trained_on = FromLearned(data.scale, train.y);
  const Vector intact = model.Predict(x);
  const double error = learning::MeanAbsoluteError(y, intact);
  Ranking ranking{.mae = learning::MeanAbsoluteError(measured, FromLearned(data.scale, intact)),
                  .noise = std::min(1.0, error / (train.y.cwiseAbs().mean() + 1e-9))};
  std::mt19937 random(seed);
  for (int column = 0; column < x.cols(); ++column) {
    const Vector original = x.col(column);
    std::shuffle(x.col(column).begin(), x.col(column).end(), random);
    const Vector shuffled = model.Predict(x);
    x.col(column) = original;
    // A shuffled value is off by √2 times as much as the median that fills a gap.
    ranking.features.push_back(
        {.pearson = learning::Pearson(train.x.col(column), trained_on),
         .permutation =
             learning::MeanAbsoluteError(measured, FromLearned(data.scale, shuffled)) - ranking.mae,
         .gap_error = static_cast<float>(learning::MeanAbsoluteError(intact, shuffled) / std::sqrt(2))});
  }
  return ranking;
}

}  // namespace tundish::property
