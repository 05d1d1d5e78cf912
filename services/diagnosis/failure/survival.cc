#include "services/diagnosis/failure/survival.h"

#include <Eigen/Core>
#include <numeric>

namespace tundish::diagnosis::failure {
namespace {

constexpr int kScores = 128;
constexpr int kHorizons = 80;
constexpr double kLeastRows = 30;

// Times that occur, closer together near 0.
std::vector<double> HorizonsOf(std::span<const Fate> fates) {
  std::vector<double> times, horizons = {0};
  std::ranges::transform(fates, std::back_inserter(times), &Fate::remaining);
  std::ranges::sort(times);
  const double offset = times.back() / 100;
  for (int k = 1; k <= kHorizons; ++k) {
    const double wanted = k == kHorizons ? times.back() : offset * (std::pow(101, 1.0 * k / kHorizons) - 1);
    const auto after = std::ranges::upper_bound(times, wanted);
    if (after != times.begin() && after[-1] > horizons.back()) horizons.push_back(after[-1]);
  }
  return horizons;
}

Eigen::ArrayXd Accumulated(const Eigen::ArrayXd& hazards) {
  Eigen::ArrayXd failed(hazards.size());
  double alive = 1;
  for (int k = 0; k < hazards.size(); ++k) failed[k] = 1 - (alive *= 1 - std::min(1.0, hazards[k]));
  return failed;
}

}  // namespace

stored::Survival FitSurvival(std::span<const float> scores, std::span<const Fate> fates, double bandwidth,
                             double doubt) {
  const std::vector<double> horizons = HorizonsOf(fates);
  const int count = horizons.size();
  const auto [lowest, highest] = std::ranges::minmax(scores);
  const double step = std::max(1e-6, (1.0 * highest - lowest) / (kScores - 1));
  // [horizons, scores]. A horizon's interval starts after the one before it.
  Eigen::MatrixXd failures = Eigen::MatrixXd::Zero(count, kScores), at_risk = failures;
  double exposure = 0;
  for (size_t i = 0; i < fates.size(); ++i) {
    const auto [remaining, failed] = fates[i];
    const int bin = std::lround((scores[i] - lowest) / step);
    const int k = std::ranges::lower_bound(horizons, remaining) - horizons.begin();
    at_risk.col(bin).head(k).array() += 1;
    at_risk(k, bin) += failed || k == 0 ? 1 : (remaining - horizons[k - 1]) / (horizons[k] - horizons[k - 1]);
    failures(k, bin) += failed;
    exposure += remaining;
  }
  const Eigen::ArrayXd overall = failures.rowwise().sum().array() / at_risk.rowwise().sum().array().max(1);
  const Eigen::ArrayXd failed_overall = Accumulated(overall);

  stored::Survival survival;
  survival.set_lowest_score(lowest);
  survival.set_score_step(step);
  survival.mutable_horizons()->Assign(horizons.begin(), horizons.end());
  survival.set_hazard(exposure > 0 ? failures.sum() / exposure : 0);
  for (int bin = 0; bin < kScores; ++bin) {
    Eigen::VectorXd weights;
    double width = std::max(1.0, bandwidth / step);
    do {
      weights = (-0.5 * ((Eigen::ArrayXd::LinSpaced(kScores, 0, kScores - 1) - bin) / width).square()).exp();
      width *= 1.3;
    } while (at_risk.row(0).dot(weights) < kLeastRows && width < kScores);
    // Where hardly any like it were seen for so long, the hazard of all rows takes over.
    const Eigen::ArrayXd hazards =
        ((failures * weights).array() + overall) / ((at_risk * weights).array() + 1);
    const Eigen::ArrayXd failed = (1 - doubt) * Accumulated(hazards) + doubt * failed_overall;
    survival.mutable_failed()->Add(failed.begin(), failed.end());
  }
  return survival;
}

bool IsWhole(const stored::Survival& survival) {
  return !survival.horizons().empty() && survival.failed_size() == kScores * survival.horizons_size() &&
         survival.score_step() > 0;
}

LifeCurve::LifeCurve(const stored::Survival& survival, double score) : survival_(survival) {
  const double place =
      std::clamp((score - survival.lowest_score()) / survival.score_step(), 0.0, kScores - 1.0);
  const int bin = std::min<int>(place, kScores - 2);
  below_ = survival.failed().data() + bin * survival.horizons_size();
  above_ = below_ + survival.horizons_size();
  weight_ = place - bin;
}

double LifeCurve::FailsWithin(double window) const {
  const auto& horizons = survival_.horizons();
  const int k = std::ranges::upper_bound(horizons, window) - horizons.begin() - 1;
  const double past = window - horizons[k];
  if (k + 1 == horizons.size())
    return std::min(1.0, std::lerp(At(k), 1.0, -std::expm1(-survival_.hazard() * past)));
  return std::min(1.0, std::lerp(At(k), At(k + 1), past / (horizons[k + 1] - horizons[k])));
}

std::optional<double> LifeCurve::Quantile(double share) const {
  const auto& horizons = survival_.horizons();
  for (int k = 0; k < horizons.size(); ++k) {
    if (At(k) < share) continue;
    return k == 0 ? 0 : std::lerp(horizons[k - 1], horizons[k], (share - At(k - 1)) / (At(k) - At(k - 1)));
  }
  return std::nullopt;
}

double LifeCurve::MeanLogBeyond(double survived, double offset) const {
  double from = survived, failed = FailsWithin(survived), sum = 0;
  const double alive = 1 - failed;
  if (alive < 1e-9) return std::log(survived + offset);
  for (int k = 0; k < survival_.horizons_size(); ++k) {
    const double to = survival_.horizons(k);
    if (to <= survived) continue;
    sum += (At(k) - failed) * std::log((from + to) / 2 + offset);
    failed = At(k);
    from = to;
  }
  return (sum + (1 - failed) * std::log(from + offset)) / alive;
}

double BrierScore(std::span<const double> probabilities, std::span<const Fate> fates, double window) {
  std::vector<int> order(fates.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int i) { return std::pair(fates[i].remaining, !fates[i].failed); });
  double weight = 1, errors = 0;
  int left = order.size();
  for (const int i : order) {
    const bool failed = fates[i].failed && fates[i].remaining <= window;
    --left;
    if (failed || fates[i].remaining >= window) {
      errors += weight * std::pow(probabilities[i] - failed, 2);
    } else if (left > 0) {
      // Those that were seen for longer share its weight.
      weight += weight / left;
    }
  }
  return errors / order.size();
}

}  // namespace tundish::diagnosis::failure
