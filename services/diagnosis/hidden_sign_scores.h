#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "tundish/diagnosis/v1/card.pb.h"

namespace tundish::diagnosis {

inline constexpr std::array kHiddenShares = {0.0, 0.25, 0.5, 0.75};

// Sums up how cases with a share of their signs hidden were ranked.
class HiddenSignTally {
 public:
  // Causes that tie with the true one share the credit.
  void Add(std::span<const double> probabilities, int truth) {
    const double own = probabilities[truth], margin = 1e-9 * own;
    const double ahead = std::ranges::count_if(probabilities, [&](double p) { return p > own + margin; });
    const double level =
        std::ranges::count_if(probabilities, [&](double p) { return std::abs(p - own) <= margin; });
    first_ += own > 0 ? std::clamp((1 - ahead) / level, 0.0, 1.0) : 0;
    in_three_ += own > 0 ? std::clamp((3 - ahead) / level, 0.0, 1.0) : 0;
    loss_ -= std::log(std::max(own, 1e-6));
    counts_.resize(std::max<size_t>(counts_.size(), truth + 1));
    ++counts_[truth];
    ++cases_;
  }

  // At least one case has been added.
  v1::HiddenSignScores Scores(double hidden) const {
    v1::HiddenSignScores scores;
    scores.set_hidden(hidden);
    scores.set_cases(cases_);
    scores.set_top_1(first_ / cases_);
    scores.set_top_3(in_three_ / cases_);
    scores.set_log_loss(loss_ / cases_);
    scores.set_baseline_top_1(static_cast<double>(std::ranges::max(counts_)) / cases_);
    return scores;
  }

  int cases() const { return cases_; }

 private:
  int cases_ = 0;
  double first_ = 0, in_three_ = 0, loss_ = 0;
  std::vector<int> counts_;
};

}  // namespace tundish::diagnosis
