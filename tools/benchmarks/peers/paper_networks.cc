#include "tools/benchmarks/peers/paper_networks.h"

#include <numbers>

#include "common/base/status.h"
#include "common/neural/runtime.h"

namespace tundish::bench {
namespace {

using torch::Tensor;

constexpr int kBatchRows = 32;
constexpr int kEpochs = 20;
// A small cluster gets more epochs.
constexpr int kLeastSteps = 1000;
constexpr double kRate = 0.002;

template <typename Values>
Tensor AsTensor(const Values& values) {
  return torch::tensor(at::ArrayRef(values.data(), values.size()));
}

class Network {
 public:
  Network(PaperNetwork kind, Tensor adjacency)
      : kind_(kind), adjacency_(std::move(adjacency)), side_(std::ceil(std::sqrt(adjacency_.size(0)))) {
    const int64_t nodes = adjacency_.size(0), pooled = (side_ + 1) / 2;
    const std::vector<std::vector<int64_t>> shapes[] = {
        {{256, 1}, {128, 256}, {1, 128 * nodes}},
        {{256, nodes}, {128, 256}, {1, 128}},
        {{16, 1, 3, 3}, {32, 16, 3, 3}, {128, 32 * pooled * pooled}, {1, 128}}};
    for (const std::vector<int64_t>& shape : shapes[static_cast<int>(kind)]) {
      const double bound = std::sqrt(1.0 * shape[0] / c10::multiply_integers(shape));
      parameters_.push_back(torch::empty(shape).uniform_(-bound, bound).requires_grad_());
      parameters_.push_back(torch::zeros(shape[0]).requires_grad_());
    }
  }

  const std::vector<Tensor>& parameters() const { return parameters_; }

  Tensor Forward(const Tensor& x) const {
    if (kind_ == PaperNetwork::kMlp) return Linear(2, Linear(1, Linear(0, x).relu()).relu()).squeeze(1);
    if (kind_ == PaperNetwork::kGcn) {
      const Tensor first = Linear(0, x.mm(adjacency_).unsqueeze(2)).sigmoid();
      return Linear(2, Linear(1, adjacency_.matmul(first)).sigmoid().flatten(1)).squeeze(1);
    }
    const Tensor square =
        torch::constant_pad_nd(x, {0, side_ * side_ - x.size(1)}).view({-1, 1, side_, side_});
    const Tensor pooled = torch::max_pool2d(Convolve(1, Convolve(0, square)), 2, 2, 0, 1, /*ceil_mode=*/true);
    return Linear(3, Linear(2, pooled.flatten(1)).relu()).squeeze(1);
  }

 private:
  Tensor Linear(int layer, const Tensor& x) const {
    return torch::linear(x, parameters_[2 * layer], parameters_[2 * layer + 1]);
  }
  Tensor Convolve(int layer, const Tensor& x) const {
    return torch::conv2d(x, parameters_[2 * layer], parameters_[2 * layer + 1], 1, 1).relu();
  }

  PaperNetwork kind_;
  Tensor adjacency_;
  int64_t side_;
  std::vector<Tensor> parameters_;
};

}  // namespace

absl::StatusOr<learning::Vector> FitAndPredict(PaperNetwork kind, const property::gcn::Graph& graph,
                                               const learning::Matrix& x, const learning::Vector& y,
                                               const learning::Matrix& asked) {
  learning::Vector predicted(asked.rows());
  RETURN_IF_ERROR(neural::Train(/*seed=*/0, [&] {
    const int nodes = x.cols();
    const auto design = property::gcn::Design::Fit(x, 1, {&graph, 1});
    const Network network(kind, AsTensor(design.adjacencies[0]).view({nodes, -1}).slice(1, 0, nodes));
    const Tensor seen = AsTensor(x).view({-1, nodes}), results = AsTensor(y);
    const auto standardised = [&](const Tensor& values) {
      return ((values - seen.mean(0)) / (seen.std(0, /*unbiased=*/false) + 1e-9)).clamp(-5, 5);
    };
    const Tensor inputs = standardised(seen), targets = results - results.mean();

    torch::optim::Adam adam(network.parameters());
    const int steps = std::max<int>(kLeastSteps, kEpochs * x.rows() / kBatchRows);
    for (int step = 0; step < steps;) {
      for (const Tensor& rows : torch::randperm(x.rows()).split(kBatchRows)) {
        const double done = std::min(1.0, 1.0 * ++step / steps);
        adam.param_groups()[0].options().set_lr(
            kRate * std::min(10 * done, (1 + std::cos(std::numbers::pi * done)) / 2));
        adam.zero_grad();
        torch::mse_loss(network.Forward(inputs.index_select(0, rows)), targets.index_select(0, rows))
            .backward();
        adam.step();
      }
    }
    const torch::NoGradGuard no_gradients;
    torch::from_blob(predicted.data(), predicted.size())
        .copy_(network.Forward(standardised(AsTensor(asked).view({-1, nodes}))) + results.mean());
    return absl::OkStatus();
  }));
  return predicted;
}

}  // namespace tundish::bench
