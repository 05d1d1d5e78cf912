#include "services/link_prediction/kgtbrn/branches.h"

#include "common/base/status.h"
#include "services/link_prediction/kgtbrn/fused_branches.h"
#include "services/link_prediction/kgtbrn/tensors.h"

namespace tundish::link_prediction::kgtbrn {
namespace {

constexpr int kFeatures = kRows * kFilters;

// Adam moves a number by about its learning rate a step, and the scale has to reach the size of a score.
constexpr double kScaleGain = 10;

}  // namespace

struct Branches::Part {
  std::string_view name;
  torch::Tensor Branches::* member;
  std::vector<int64_t> shape;
  // Of its first values.
  double deviation;
};

std::vector<Branches::Part> Branches::Parts(int width) {
  const double projection = 1 / std::sqrt(width);
  return {{"entity_projection", &Branches::entity_projection_, {width, kRows}, projection},
          {"relation_projection", &Branches::relation_projection_, {width, kRows}, projection},
          // A column is a filter: its three weights, then its bias.
          {"filters", &Branches::filters_, {4, kFilters}, 0.3},
          {"connection", &Branches::connection_, {kFeatures, 1}, 0},
          // Every first-layer capsule's matrix, one below the other. With one output capsule and uniform
          // coupling, routing is this product.
          {"capsule", &Branches::capsule_, {kFeatures, kCapsuleWidth}, 1 / std::sqrt(kFeatures)},
          {"capsule_scale", &Branches::capsule_scale_, {1}, 0}};
}

Branches::Branches(int width, torch::Device device) {
  for (const Part& part : Parts(width))
    this->*part.member = RandomParameter(part.shape, part.deviation, device);
}

absl::StatusOr<Branches> Branches::FromTensors(const neural::NamedTensors& tensors, int width) {
  Branches branches;
  for (const Part& part : Parts(width)) {
    ASSIGN_OR_RETURN(branches.*part.member, neural::RequireTensor(tensors, part.name, part.shape));
  }
  return branches;
}

std::vector<torch::Tensor> Branches::parameters() const {
  std::vector<torch::Tensor> all;
  for (const Part& part : Parts(entity_projection_.size(0))) all.push_back(this->*part.member);
  return all;
}

neural::NamedTensors Branches::ToTensors() const {
  neural::NamedTensors tensors;
  for (const Part& part : Parts(entity_projection_.size(0)))
    tensors.emplace(part.name, (this->*part.member).detach().cpu().clone());
  return tensors;
}

torch::Tensor Branches::Score(const torch::Tensor& entities, const torch::Tensor& relations,
                              const torch::Tensor& candidates, const torch::Tensor& many_answers) const {
  const torch::Tensor answers = candidates.matmul(entity_projection_);
  const auto repeated = [&](const torch::Tensor& column) { return column.unsqueeze(1).expand_as(answers); };
  // [queries, candidates, rows, 4]: the matrix [h, r, t] of each triple, and ones for the bias.
  const torch::Tensor matrices =
      torch::stack({repeated(entities.mm(entity_projection_)), repeated(relations.mm(relation_projection_)),
                    answers, torch::ones_like(answers)},
                   3);
  const torch::Tensor features = matrices.view({-1, 4}).mm(filters_).relu_().view({-1, kFeatures});
  // One pass over the features serves both branches.
  const auto outputs = features.mm(torch::cat({connection_, capsule_}, 1))
                           .view({answers.size(0), answers.size(1), -1})
                           .split_with_sizes({1, kCapsuleWidth}, 2);
  const torch::Tensor capsule = Squash(outputs[1]).norm(2, 2) * capsule_scale_ * kScaleGain;
  return torch::where(many_answers.unsqueeze(1), capsule, outputs[0].squeeze(2));
}

torch::Tensor Branches::Project(const torch::Tensor& entities) const {
  const torch::Tensor whole_blocks =
      torch::constant_pad_nd(entities.mm(entity_projection_), {0, 0, 0, -entities.size(0) & (kBlock - 1)});
  return whole_blocks.view({-1, kBlock, kRows}).transpose(1, 2).contiguous();
}

torch::Tensor Branches::ScoreAll(const torch::Tensor& entity, const torch::Tensor& relation,
                                 const torch::Tensor& projected, bool many_answers) const {
  const torch::Tensor offsets = entity_projection_.t()
                                    .mv(entity)
                                    .outer(filters_[0])
                                    .add_(relation_projection_.t().mv(relation).outer(filters_[1]))
                                    .add_(filters_[3]);
  torch::Tensor scores = torch::empty({projected.size(0) * kBlock});
  ScoreFused(
      {projected.data_ptr<float>(), static_cast<size_t>(projected.size(0)), offsets.data_ptr<float>(),
       filters_[2].data_ptr<float>(), many_answers, (many_answers ? capsule_ : connection_).data_ptr<float>(),
       static_cast<float>(capsule_scale_.item<float>() * kScaleGain)},
      scores.data_ptr<float>());
  return scores;
}

torch::Tensor Squash(const torch::Tensor& vectors) {
  const torch::Tensor length = vectors.norm(2, -1, true);
  return vectors * length / (1 + length.square());
}

}  // namespace tundish::link_prediction::kgtbrn
