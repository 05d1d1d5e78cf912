// From a model's scores to probabilities that hold on held-out facts.
#pragma once

#include <span>
#include <vector>

#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::link_prediction {

// One of the first answers to a held-out query.
struct Guess {
  // Its part of the softmax over the query's candidates.
  float share;
  bool right;
};

// Adds the ten best. `answer` is a place among the scores, or -1.
void AddGuesses(std::span<const float> scores, int answer, std::vector<Guess>& guesses);

// A line through the log-odds of a share (Platt's scaling). It keeps the order of the answers.
struct Calibration {
  // Changes nothing if the guesses are too few.
  static Calibration Fit(std::span<const Guess> guesses);

  double Probability(double log_share) const;
  void AddReliability(std::span<const Guess> guesses, v1::LinkModelCard& card) const;

  float slope = 1, intercept = 0;
};

}  // namespace tundish::link_prediction
