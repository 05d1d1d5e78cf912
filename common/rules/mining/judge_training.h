// Teaching the judge, on triples that the rules were not mined on.
#pragma once

#include <absl/time/time.h>

#include "common/links/answer_index.h"
#include "common/rules/reasoner.h"

namespace tundish::rules {

// A query's shortlist, without the other answers that are known.
struct Trial {
  learning::Matrix features;
  // The answer's row, or -1 if it is not on the list. Then its rank is settled whatever the judge says.
  int answer = -1;
  double rank = 0;
};

// `scores` has one for each entity, below 0 for those that are not on the list. `answers` are the query's
// known ones.
absl::StatusOr<Trial> TrialOf(const Reasoner::Shortlist& list, std::span<float> scores, int32_t answer,
                              std::span<const int32_t> answers);

// Two for each triple: its tail's, then its head's.
absl::StatusOr<std::vector<Trial>> HoldTrials(const Reasoner& reasoner,
                                              std::span<const links::Triple> triples,
                                              const links::AnswerIndex& known);

// Ties take their mean rank.
double RankOf(const Trial& trial, const learning::Vector& scores);

struct TrainedJudge {
  Judge judge;
  // For each trial, by a part of the judge that did not learn from it: its rows' scores, and its answer's
  // rank.
  std::vector<learning::Vector> scores;
  std::vector<double> ranks;
};

struct JudgeOptions {
  // Without hidden units. It is also the result if the trials are too few.
  Judge start = Judge::Untrained();
  // Of each part.
  int units = 24;
  int epochs = 12;
  float rate = 0.01;
  // Trials past this many are only scored.
  size_t most_trials = 10'000;
  uint32_t seed = 0;
  absl::Time deadline = absl::InfiniteFuture();
};

// The mean of a few judges, each of which learns from most of the trials and stops on the rest.
absl::StatusOr<TrainedJudge> TrainJudge(std::span<const Trial> trials, const JudgeOptions& options);

}  // namespace tundish::rules
