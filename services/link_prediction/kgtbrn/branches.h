// The 1×3 convolution and the two reasoning branches of KGTBRN (its equations 6 to 9).
#pragma once

#include <absl/status/statusor.h>

#include <vector>

#include "common/neural/tensor_storage.h"

namespace tundish::link_prediction::kgtbrn {

class Branches {
 public:
  // Both branches give zero until they are trained.
  Branches(int width, torch::Device device);
  static absl::StatusOr<Branches> FromTensors(const neural::NamedTensors& tensors, int width);

  // What to add to the ComplEx scores: [queries, candidates], from `entities` and `relations` [queries,
  // width] and `candidates` [queries, candidates, width]. A query goes through the capsule branch where
  // `many_answers` [queries] is true, and through the connection branch elsewhere.
  torch::Tensor Score(const torch::Tensor& entities, const torch::Tensor& relations,
                      const torch::Tensor& candidates, const torch::Tensor& many_answers) const;

  // The same for one query, whose `entity` and `relation` are [width], and every entity: [entities, rounded
  // up]. It runs on the CPU without gradients, on what Project makes of the entities [entities, width].
  torch::Tensor Project(const torch::Tensor& entities) const;
  torch::Tensor ScoreAll(const torch::Tensor& entity, const torch::Tensor& relation,
                         const torch::Tensor& projected, bool many_answers) const;

  std::vector<torch::Tensor> parameters() const;
  // Copies, on the CPU.
  neural::NamedTensors ToTensors() const;

 private:
  // One entry for each parameter.
  struct Part;
  static std::vector<Part> Parts(int width);

  Branches() = default;

  torch::Tensor entity_projection_;
  torch::Tensor relation_projection_;
  torch::Tensor filters_;
  torch::Tensor connection_;
  torch::Tensor capsule_;
  torch::Tensor capsule_scale_;
};

// Keeps the direction of each vector along the last axis, and takes its length n to n² / (1 + n²).
torch::Tensor Squash(const torch::Tensor& vectors);

}  // namespace tundish::link_prediction::kgtbrn
