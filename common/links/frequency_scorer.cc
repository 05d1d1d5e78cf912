#include "common/links/frequency_scorer.h"

#include "common/base/status.h"

namespace tundish::links {

FrequencyScorer::FrequencyScorer(const LinkData& data)
    : entities_(data.entities.size()),
      answer_counts_(2 * data.relations.size()),
      relation_counts_(data.relations.size()) {
  for (const Triple& triple : data.train) {
    ++relation_counts_[triple.relation];
    for (const bool head : {false, true})
      ++answer_counts_[triple.Ask(head).directed_relation()][triple.Answer(head)];
  }
}

absl::Status FrequencyScorer::ScoreEntities(std::span<const Query> queries, Reader read) const {
  std::vector<float> scores;
  for (size_t i = 0; i < queries.size(); ++i) {
    scores.assign(entities_, 0);
    for (const auto& [answer, count] : answer_counts_[queries[i].directed_relation()]) scores[answer] = count;
    RETURN_IF_ERROR(read(i, scores));
  }
  return absl::OkStatus();
}

absl::Status FrequencyScorer::ScoreRelations(std::span<const EntityPair> pairs, Reader read) const {
  for (size_t i = 0; i < pairs.size(); ++i) {
    std::vector<float> scores = relation_counts_;
    RETURN_IF_ERROR(read(i, scores));
  }
  return absl::OkStatus();
}

}  // namespace tundish::links
