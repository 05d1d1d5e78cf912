// The network in LibTorch: what trains on a GPU, and what the CPU's kernels are tested against.
#include "common/base/status.h"
#include "common/neural/runtime.h"
#include "services/property/method/gcn/optimiser.h"

namespace tundish::property::gcn {
namespace {

using torch::Tensor;

class Autograd final : public Optimiser {
 public:
  Autograd(const Problem& problem, Floats weights) : problem_(problem), start_(std::move(weights)) {}

  absl::StatusOr<double> Step(const Batch& batch, float rate) override {
    double mean_loss = 0;
    RETURN_IF_ERROR(neural::Train(/*seed=*/0, [&] {
      if (!adam_) MoveToDevice();
      const Tensor rows = OnDevice(batch.rows);
      const Tensor outputs =
          Forward(x_.index_select(0, rows), adjacencies_.index_select(0, clusters_.index_select(0, rows)),
                  dropout_.index_select(0, OnDevice(batch.dropout_starts)));
      const Tensor loss =
          torch::smooth_l1_loss(outputs, y_.index_select(0, rows), at::Reduction::Mean, problem_.loss_beta);
      adam_->zero_grad();
      loss.backward();
      adam_->param_groups()[0].options().set_lr(rate);
      adam_->step();
      mean_loss = loss.item<double>();
      return absl::OkStatus();
    }));
    return mean_loss;
  }

  absl::StatusOr<Floats> Weights() override {
    Floats weights = start_;
    RETURN_IF_ERROR(neural::Infer([&] {
      if (adam_) torch::from_blob(weights.data(), weights_.sizes()).copy_(weights_);
      return absl::OkStatus();
    }));
    return weights;
  }

 private:
  template <typename Values>
  Tensor OnDevice(const Values& values) const {
    return torch::tensor(at::ArrayRef(values.data(), values.size())).to(device_);
  }

  void MoveToDevice() {
    const Layout& layout = problem_.design.layout;
    x_ = OnDevice(problem_.examples.x).view({-1, 1, layout.nodes});
    y_ = OnDevice(problem_.examples.y);
    clusters_ = OnDevice(problem_.examples.clusters);
    dropout_ = OnDevice(problem_.dropout).unfold(0, kHidden - 1, 1).slice(0, 1);
    ramps_ = OnDevice(problem_.design.ramps).view({4, layout.bases, -1}).slice(2, 0, layout.nodes);
    std::vector<Tensor> adjacencies;
    adjacencies.reserve(problem_.design.adjacencies.size());
    for (const Floats& adjacency : problem_.design.adjacencies)
      adjacencies.push_back(OnDevice(adjacency).view({layout.nodes, -1}).slice(1, 0, layout.nodes));
    adjacencies_ = torch::stack(adjacencies);
    weights_ = OnDevice(start_).requires_grad_();
    adam_.emplace(std::vector{weights_}, torch::optim::AdamWOptions()
                                             .betas({kAdamMomentum, kAdamMemory})
                                             .eps(kAdamEpsilon)
                                             .weight_decay(problem_.weight_decay));
  }

  Tensor Part(int first, torch::IntArrayRef shape) const {
    return weights_.narrow(0, first, c10::multiply_integers(shape)).view(shape);
  }

  Tensor Forward(const Tensor& x, const Tensor& adjacency, const Tensor& dropout) const {
    const Layout& layout = problem_.design.layout;
    const int nodes = layout.nodes;
    const Tensor bases = ((x - ramps_[0]) * ramps_[1]).relu().minimum(ramps_[2]) - ramps_[3];
    // [rows, channels, nodes]
    Tensor state = torch::einsum(
        "rbn,bcn->rcn",
        {bases, Part(layout.embedding, {layout.bases, kChannels, layout.width}).slice(2, 0, nodes)});
    for (const Layout::Layer& layer : layout.layers) {
      const Tensor messages =
          state.bmm(adjacency + Part(layer.edges, {nodes, layout.width}).slice(1, 0, nodes));
      state = state + torch::silu(Part(layer.mix, {kChannels, kChannels}).t().matmul(messages) +
                                  Part(layer.mix + kChannels * kChannels, {kChannels, 1}));
    }
    const Tensor hidden = torch::addmm(Part(layout.hidden_bias, {kHidden}), state.flatten(1),
                                       Part(layout.hidden, {kChannels * nodes, kHidden}));
    return torch::cat({hidden.slice(1, 0, 1), torch::silu(hidden.slice(1, 1)) * dropout}, 1)
               .mv(Part(layout.output, {kHidden})) +
           Part(layout.output_bias, {1});
  }

  Problem problem_;
  Floats start_;
  c10::Device device_ = neural::TrainingDevice();
  Tensor x_, y_, clusters_, dropout_, ramps_, adjacencies_, weights_;
  std::optional<torch::optim::AdamW> adam_;
};

}  // namespace

std::unique_ptr<Optimiser> TorchOptimiser(const Problem& problem, Floats weights) {
  return std::make_unique<Autograd>(problem, std::move(weights));
}

std::string TrainingDeviceName() { return neural::TrainingDevice().str(); }

}  // namespace tundish::property::gcn
