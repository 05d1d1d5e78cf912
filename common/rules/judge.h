// Orders a query's shortlist from all that is known of each candidate.
#pragma once

#include <absl/status/statusor.h>

#include <string>

#include "common/learning/statistics.h"

namespace tundish::rules {

// See Reasoner::Shortlist for what they are.
inline constexpr int kJudgeFeatures = 28;

// A linear score plus one hidden layer of rectifiers.
struct Judge {
  // What the rules' judge starts from, and keeps without validation triples.
  static Judge Untrained();
  static absl::StatusOr<Judge> Load(std::string_view bytes, int features);
  std::string Save() const;

  // `features` is [candidates, features].
  learning::Vector Score(const learning::Matrix& features) const {
    return features * linear + ((features * hidden).rowwise() + bias.transpose()).cwiseMax(0) * output;
  }

  learning::Vector linear;
  // [features, units]
  learning::Matrix hidden;
  learning::Vector bias, output;
};

}  // namespace tundish::rules
