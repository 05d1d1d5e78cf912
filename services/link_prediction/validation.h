// Scoring a model on the triples that were held out of its training.
#pragma once

#include "services/link_prediction/calibration.h"
#include "services/link_prediction/shared.h"

namespace tundish::link_prediction {

// A sample of `split.valid`, which must outlive it.
class Validation {
 public:
  Validation(const LinkData& split, size_t most, uint32_t seed)
      : split_(split), scored_(Sample(split.valid, most, seed)), known_({split.train, split.valid}) {}

  const std::vector<Triple>& triples() const { return scored_; }

  absl::StatusOr<std::vector<double>> Ranks(const LearnedScorer& model) const;
  absl::StatusOr<double> Mrr(const LearnedScorer& model) const;

  // The model's first answers when the ends are asked for, and when the relations are.
  absl::StatusOr<std::vector<Guess>> EntityGuesses(const LearnedScorer& model) const;
  absl::StatusOr<std::vector<Guess>> RelationGuesses(const LearnedScorer& model) const;

  // `ranks` are those of both ends of `triples`, and `network` ranks the relations. Returns the caution that
  // the scores call for, or "".
  absl::StatusOr<std::string> AddScores(std::span<const Triple> triples, std::span<const double> ranks,
                                        const LearnedScorer& network, common::v1::ModelCard& card) const;

 private:
  const LinkData& split_;
  const std::vector<Triple> scored_;
  const AnswerIndex known_;
};

}  // namespace tundish::link_prediction
