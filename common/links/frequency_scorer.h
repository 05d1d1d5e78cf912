#pragma once

#include <vector>

#include "common/links/scorer.h"

namespace tundish::links {

// The baseline. It ranks an entity by how often it answers the query's relation in the training triples, and
// a relation by how often it occurs there.
class FrequencyScorer : public Scorer {
 public:
  explicit FrequencyScorer(const LinkData& data);

  absl::Status ScoreEntities(std::span<const Query> queries, Reader read) const override;
  absl::Status ScoreRelations(std::span<const EntityPair> pairs, Reader read) const override;

 private:
  int entities_;
  // By directed relation.
  std::vector<absl::flat_hash_map<int32_t, int>> answer_counts_;
  std::vector<float> relation_counts_;
};

}  // namespace tundish::links
