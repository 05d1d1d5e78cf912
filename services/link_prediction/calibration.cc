#include "services/link_prediction/calibration.h"

#include "common/learning/linear.h"
#include "services/link_prediction/shared.h"

namespace tundish::link_prediction {
namespace {

constexpr int kGuessesAQuery = 10;
// Right ones, and wrong ones.
constexpr int kLeastGuesses = 20;
constexpr std::array kBinEnds = {0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 1.0};

double LogOdds(double log_share) {
  return std::max(log_share, -60.0) - std::log(std::max(-std::expm1(log_share), 1e-6));
}

}  // namespace

void AddGuesses(std::span<const float> scores, int answer, std::vector<Guess>& guesses) {
  const float total = LogTotal(scores);
  for (const int32_t place : Best(scores, kGuessesAQuery))
    guesses.push_back({std::exp(scores[place] - total), place == answer});
}

Calibration Calibration::Fit(std::span<const Guess> guesses) {
  learning::Matrix odds(guesses.size(), 1);
  std::vector<int> right;
  for (const Guess& guess : guesses) {
    odds(right.size(), 0) = std::max(LogOdds(std::log(guess.share)), -15.0);
    right.push_back(guess.right);
  }
  if (std::min(std::ranges::count(right, 0), std::ranges::count(right, 1)) < kLeastGuesses) return {};
  const learning::Logistic line = learning::FitLogistic(odds, right, 2, {});
  const Calibration fitted{line.weights(1, 0) - line.weights(0, 0), line.bias[1] - line.bias[0]};
  return fitted.slope > 0 ? fitted : Calibration();
}

double Calibration::Probability(double log_share) const {
  return 1 / (1 + std::exp(-intercept - slope * LogOdds(log_share)));
}

void Calibration::AddReliability(std::span<const Guess> guesses, v1::LinkModelCard& card) const {
  struct Bin {
    double probability = 0, right = 0, count = 0;
  };
  std::array<Bin, kBinEnds.size()> bins;
  for (const Guess& guess : guesses) {
    const double probability = Probability(std::log(guess.share));
    Bin& bin = bins[std::ranges::lower_bound(kBinEnds, probability) - kBinEnds.begin()];
    bin = {bin.probability + probability, bin.right + guess.right, bin.count + 1};
  }
  for (const auto& [probability, right, count] : bins) {
    if (count == 0) continue;
    v1::ReliabilityBin& bin = *card.add_reliability();
    bin.set_probability(probability / count);
    bin.set_observed(right / count);
    bin.set_answers(count);
  }
}

}  // namespace tundish::link_prediction
