#include "common/learning/metrics.h"

namespace tundish::learning {
namespace {

constexpr int kResamples = 400;

// What the scores need of a set of rows. These add up.
enum Sum { kRows, kAbsoluteError, kSquaredError, kWithin, kMeasured, kMeasuredSquared, kSums };
using Sums = Eigen::Array<double, kSums, 1>;

double Mae(const Sums& sums) { return sums[kAbsoluteError] / sums[kRows]; }
double Within(const Sums& sums) { return sums[kWithin] / sums[kRows]; }
double R2(const Sums& sums) {
  const double variation = sums[kMeasuredSquared] - sums[kMeasured] * sums[kMeasured] / sums[kRows];
  return variation > 1e-9 * sums[kMeasuredSquared] ? 1 - sums[kSquaredError] / variation : std::nan("");
}

}  // namespace

RegressionScores ScoreRegression(const Vector& measured, const Vector& predicted, std::span<const int> groups,
                                 double tolerance, uint32_t seed) {
  absl::flat_hash_map<int, int> places;
  std::vector<Sums> by_group;
  Sums total = Sums::Zero();
  for (int row = 0; row < measured.size(); ++row) {
    const auto [place, is_new] = places.try_emplace(groups[row], by_group.size());
    if (is_new) by_group.emplace_back(Sums::Zero());
    const double error = std::abs(double{measured[row]} - predicted[row]);
    const double shifted = double{measured[row]} - measured[0];
    const double within = error < tolerance * std::abs(measured[row]);
    const Sums sums{1.0, error, error * error, within, shifted, shifted * shifted};
    by_group[place->second] += sums;
    total += sums;
  }

  std::mt19937 random(seed);
  std::uniform_int_distribution<int> any_group(0, by_group.size() - 1);
  std::vector<Sums> resamples(kResamples, Sums::Zero());
  for (Sums& resample : resamples) {
    for (size_t draw = 0; draw < by_group.size(); ++draw) resample += by_group[any_group(random)];
  }
  const auto estimate = [&](double (*score)(const Sums&)) {
    Matrix scores(kResamples, 1);
    for (int i = 0; i < kResamples; ++i) scores(i) = score(resamples[i]);
    const std::vector<float> sorted = SortedColumn(scores, 0);
    const double value = score(total);
    return Estimate{value, std::min<double>(value, Quantile(sorted, 0.025)),
                    std::max<double>(value, Quantile(sorted, 0.975))};
  };
  RegressionScores scores{.mae = estimate(Mae), .within = estimate(Within)};
  if (!std::isnan(R2(total))) scores.r2 = estimate(R2);
  return scores;
}

}  // namespace tundish::learning
