#pragma once

#include <memory>
#include <optional>

#include "services/link_prediction/kgtbrn/branches.h"
#include "services/link_prediction/kgtbrn/kgtbrn.h"

namespace tundish::link_prediction::kgtbrn {

// What the network takes from the training triples without learning it.
struct TrainingFacts {
  explicit TrainingFacts(const LinkData& data, BranchUse use = BranchUse::kBySide)
      : answers({data.train}), types(ClassifyRelations(data)), branches(use) {}

  // Whether the query goes through the capsule branch.
  bool HasManyAnswers(const Query& query) const {
    return branches == BranchUse::kBySide ? types[query.relation].HasManyAnswers(query)
                                          : branches == BranchUse::kCapsuleOnly;
  }

  AnswerIndex answers;
  std::vector<RelationType> types;
  BranchUse branches;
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

// A trained KGTBRN. An entity scores what ComplEx gives it, plus what a branch does if there are branches.
class NetworkScorer : public Network {
 public:
  NetworkScorer(Embeddings embeddings, std::optional<Branches> branches,
                std::shared_ptr<const TrainingFacts> facts)
      : embeddings_(std::move(embeddings)),
        branches_(std::move(branches)),
        projected_(branches_ ? branches_->Project(embeddings_.entities) : torch::Tensor()),
        facts_(std::move(facts)) {}

  // `data` is what the saved model was trained on.
  static absl::StatusOr<std::unique_ptr<NetworkScorer>> Load(std::string_view bytes, const LinkData& data);

  absl::Status ScoreEntities(std::span<const Query> queries, Reader read) const override;
  absl::Status ScoreRelations(std::span<const EntityPair> pairs, Reader read) const override;
  absl::StatusOr<std::unique_ptr<Scorer>> WithUnseen(std::span<const std::string> labels) const override;
  bool ReadsLabels() const override { return embeddings_.buckets.numel() > 0; }
  absl::StatusOr<std::string> Save() const override;
  absl::StatusOr<std::vector<float>> Shares(std::span<const Triple> triples) const override;

 private:
  // [queries, entities].
  torch::Tensor Scores(std::span<const Query> queries) const;

  const Embeddings embeddings_;
  const std::optional<Branches> branches_;
  const torch::Tensor projected_;
  const std::shared_ptr<const TrainingFacts> facts_;
};

}  // namespace tundish::link_prediction::kgtbrn
