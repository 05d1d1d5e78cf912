// Orders a query's shortlist from all that is known of each candidate.
#pragma once

#include "common/learning/statistics.h"

namespace tundish::rules {

// See Reasoner::Shortlist for what they are.
inline constexpr int kJudgeFeatures = 28;

// A linear score plus one hidden layer of rectifiers.
struct Judge {
  // What it starts from, and keeps without validation triples.
  static Judge Untrained();

  // `features` is [candidates, kJudgeFeatures].
  learning::Vector Score(const learning::Matrix& features) const {
    return features * linear + ((features * hidden).rowwise() + bias.transpose()).cwiseMax(0) * output;
  }

  learning::Vector linear;
  // [features, units]
  learning::Matrix hidden;
  learning::Vector bias, output;
};

}  // namespace tundish::rules
