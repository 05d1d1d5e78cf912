// ComplEx: a triple scores Re <entity, relation, conj(answer)>. Every argument is [rows, width], with the
// real parts in its first half and the imaginary parts in its second.
#pragma once

#include <torch/types.h>

namespace tundish::link_prediction::kgtbrn {

// Its dot product with an answer is the score.
inline torch::Tensor AnswerProbe(const torch::Tensor& entities, const torch::Tensor& relations) {
  const auto e = entities.chunk(2, 1);
  const auto r = relations.chunk(2, 1);
  return torch::cat({e[0] * r[0] - e[1] * r[1], e[0] * r[1] + e[1] * r[0]}, 1);
}

// Its dot product with a relation is the score.
inline torch::Tensor RelationProbe(const torch::Tensor& entities, const torch::Tensor& answers) {
  const auto e = entities.chunk(2, 1);
  const auto a = answers.chunk(2, 1);
  return torch::cat({e[0] * a[0] + e[1] * a[1], e[0] * a[1] - e[1] * a[0]}, 1);
}

// The N3 penalty: the sum of the cubed moduli in a row, averaged over the rows.
inline torch::Tensor CubedModuli(const torch::Tensor& embeddings) {
  const auto parts = embeddings.square().chunk(2, 1);
  const torch::Tensor squared = parts[0] + parts[1];
  // The root's slope is infinite at 0.
  return (squared * (squared + 1e-12).sqrt()).sum() / embeddings.size(0);
}

}  // namespace tundish::link_prediction::kgtbrn
