#pragma once

#include <memory>
#include <optional>

#include "services/link_prediction/kgtbrn/branches.h"
#include "services/link_prediction/shared.h"

namespace tundish::link_prediction::kgtbrn {

// What the network takes from the training triples without learning it.
struct TrainingFacts {
  explicit TrainingFacts(const LinkData& data) : answers({data.train}), types(ClassifyRelations(data)) {}

  AnswerIndex answers;
  std::vector<RelationType> types;
};

// What is left of the encoder once it has run. All on the CPU.
struct Embeddings {
  // [entities, width], with their labels and neighbourhoods in them.
  torch::Tensor entities;
  // [directed relations, width].
  torch::Tensor relations;
  // [relations]: what is added to a relation's score when it is the relation that is asked for.
  torch::Tensor relation_priors;
  // The n-gram buckets that training met, rising, and their embeddings [buckets, width].
  torch::Tensor buckets;
  torch::Tensor grams;
};

// A trained KGTBRN. ComplEx scores every entity, and the branches, if any, re-rank the best that are not
// training answers.
class NetworkScorer : public LearnedScorer {
 public:
  NetworkScorer(Embeddings embeddings, std::optional<Branches> branches,
                std::shared_ptr<const TrainingFacts> facts)
      : embeddings_(std::move(embeddings)), branches_(std::move(branches)), facts_(std::move(facts)) {}

  // `data` is what the saved model was trained on.
  static absl::StatusOr<std::unique_ptr<NetworkScorer>> Load(std::string_view bytes, const LinkData& data);

  absl::Status ScoreEntities(std::span<const Query> queries, Reader read) const override;
  absl::Status ScoreRelations(std::span<const EntityPair> pairs, Reader read) const override;
  absl::StatusOr<std::unique_ptr<Scorer>> WithUnseen(std::span<const std::string> labels) const override;
  bool ReadsLabels() const override { return embeddings_.buckets.numel() > 0; }
  absl::StatusOr<std::string> Save() const override;

 private:
  // [queries, entities].
  torch::Tensor Scores(std::span<const Query> queries) const;
  void Rerank(std::span<const Query> queries, const torch::Tensor& given, const torch::Tensor& relations,
              const torch::Tensor& scores) const;

  const Embeddings embeddings_;
  const std::optional<Branches> branches_;
  const std::shared_ptr<const TrainingFacts> facts_;
};

}  // namespace tundish::link_prediction::kgtbrn
