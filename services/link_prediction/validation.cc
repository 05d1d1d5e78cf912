#include "services/link_prediction/validation.h"

#include "common/base/status.h"
#include "common/model_registry/card.h"

namespace tundish::link_prediction {

absl::StatusOr<std::vector<double>> Validation::Ranks(const LearnedScorer& model) const {
  ASSIGN_OR_RETURN(const auto scorer, model.WithUnseen(split_.unseen_labels()));
  return RankEntities(*scorer, scored_, known_);
}

absl::StatusOr<double> Validation::Mrr(const LearnedScorer& model) const {
  ASSIGN_OR_RETURN(const std::vector<double> ranks, Ranks(model));
  return MeanReciprocalRank(ranks);
}

absl::StatusOr<std::vector<Guess>> Validation::EntityGuesses(const LearnedScorer& model) const {
  ASSIGN_OR_RETURN(const auto scorer, model.WithUnseen(split_.unseen_labels()));
  const std::vector<Query> queries = links::BothEnds(scored_);
  std::vector<Guess> guesses;
  RETURN_IF_ERROR(scorer->ScoreEntities(queries, [&](size_t i, std::span<float> scores) {
    const int32_t answer = scored_[i / 2].Answer(queries[i].wants_head);
    for (const int32_t other : known_.AnswersTo(queries[i])) {
      if (other != answer) scores[other] = kRuledOut;
    }
    AddGuesses(scores, answer, guesses);
    return absl::OkStatus();
  }));
  return guesses;
}

absl::StatusOr<std::vector<Guess>> Validation::RelationGuesses(const LearnedScorer& model) const {
  ASSIGN_OR_RETURN(const auto scorer, model.WithUnseen(split_.unseen_labels()));
  std::vector<EntityPair> pairs;
  pairs.reserve(scored_.size());
  for (const Triple& triple : scored_) pairs.push_back({triple.head, triple.tail});
  std::vector<Guess> guesses;
  RETURN_IF_ERROR(scorer->ScoreRelations(pairs, [&](size_t i, std::span<float> scores) {
    for (int32_t other = 0; other < scores.size(); ++other) {
      if (other != scored_[i].relation && known_.Contains({pairs[i].head, other, pairs[i].tail}))
        scores[other] = kRuledOut;
    }
    AddGuesses(scores, scored_[i].relation, guesses);
    return absl::OkStatus();
  }));
  return guesses;
}

absl::StatusOr<std::string> Validation::AddScores(std::span<const Triple> triples,
                                                  std::span<const double> ranks, const LearnedScorer& network,
                                                  common::v1::ModelCard& card) const {
  ASSIGN_OR_RETURN(const auto scorer, network.WithUnseen(split_.unseen_labels()));
  const FrequencyScorer counting(split_);
  ASSIGN_OR_RETURN(const auto baseline, RankEntities(counting, triples, known_));
  ASSIGN_OR_RETURN(const auto own_relations, RankRelations(*scorer, scored_, known_));
  ASSIGN_OR_RETURN(const auto baseline_relations, RankRelations(counting, scored_, known_));
  std::string caution = links::AddRankScores(ranks, baseline, card);
  model_registry::AddScore(card, "relation_mrr", MeanReciprocalRank(own_relations),
                           MeanReciprocalRank(baseline_relations));
  return caution;
}

}  // namespace tundish::link_prediction
