#pragma once

#include <memory>
#include <random>

#include "common/neural/training_loop.h"
#include "services/link_prediction/kgtbrn/batches.h"
#include "services/link_prediction/kgtbrn/encoder.h"
#include "services/link_prediction/kgtbrn/kgtbrn.h"

namespace tundish::link_prediction::kgtbrn {

// One network and the stages that train it, which run in the order below, inside neural::Train. With
// `validate`, a stage runs at most `epochs` and keeps its best; without, it runs them all. Each returns the
// epoch that it kept. `data` and `run` must outlive the trainer.
class Trainer {
 public:
  Trainer(const LinkData& data, const Settings& settings, const Run& run, Validator validate,
          neural::EpochObserver observe);

  // The embeddings, and the attention with them if the settings say so.
  absl::StatusOr<neural::StageResult> TrainEmbeddings(int epochs, absl::Time deadline);
  // The attention alone.
  absl::StatusOr<neural::StageResult> TrainAttention(int epochs, absl::Time deadline);
  // The branches, on the frozen encoder.
  absl::StatusOr<neural::StageResult> TrainBranches(int epochs, absl::Time deadline);

  // The network as it stands. Further training changes it.
  std::unique_ptr<NetworkScorer> MakeScorer() const;

  const Settings& settings() const { return settings_; }

 private:
  // A batch as the encoder sees it, and its ComplEx scores.
  struct Encoded {
    // [entities of the batch, width].
    torch::Tensor entities;
    // Each [queries, width].
    torch::Tensor given;
    torch::Tensor relations;
    torch::Tensor answers;
    // [queries, 1] and [groups, pool].
    torch::Tensor right_scores;
    torch::Tensor wrong_scores;
  };

  Encoded Encode(const Batch& batch, bool dropout) const;
  neural::Stage StageOf(std::string name, std::vector<torch::Tensor> parameters, int epochs,
                        absl::Time deadline) const;
  double EncoderEpoch(torch::optim::Optimizer& optimizer, int queries, bool dropout, absl::Time deadline);
  double BranchEpoch(torch::optim::Optimizer& optimizer);
  std::unique_ptr<NetworkScorer> MakeScorer(Embeddings embeddings) const;

  const Settings settings_;
  const Run& run_;
  const Validator validate_;
  const neural::EpochObserver observe_;
  const torch::Device device_;
  // Of the product with the pool, which is most of a large graph's arithmetic.
  const torch::ScalarType product_type_;
  const int entity_count_;
  std::mt19937_64 random_;
  const std::shared_ptr<const TrainingFacts> facts_;
  Batches batches_;
  Encoder encoder_;
  bool attends_;
  std::optional<Branches> branches_;
};

}  // namespace tundish::link_prediction::kgtbrn
