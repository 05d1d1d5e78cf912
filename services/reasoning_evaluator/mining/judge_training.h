// Teaching the judge, on triples that the rules were not mined on.
#pragma once

#include "common/links/answer_index.h"
#include "common/rules/reasoner.h"

namespace tundish::reasoning_evaluator {

// A query's shortlist, without the other answers that are known.
struct Trial {
  learning::Matrix features{0, rules::kJudgeFeatures};
  // The answer's row, or -1 if it is not on the list. Then its rank is settled whatever the judge says.
  int answer = -1;
  double rank = 0;
};

// Two for each triple: its tail's, then its head's.
absl::StatusOr<std::vector<Trial>> HoldTrials(const rules::Reasoner& reasoner,
                                              std::span<const links::Triple> triples,
                                              const links::AnswerIndex& known);

// Ties take their mean rank.
double RankOf(const Trial& trial, const learning::Vector& scores);

struct TrainedJudge {
  rules::Judge judge;
  // For each trial, by a part of the judge that did not learn from it.
  std::vector<double> ranks;
};

// The mean of a few judges, each of which learns from most of the trials and stops on the rest.
absl::StatusOr<TrainedJudge> TrainJudge(std::span<const Trial> trials, uint32_t seed);

}  // namespace tundish::reasoning_evaluator
