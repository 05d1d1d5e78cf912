// The backward pass written out, a chunk of rows at a time. It takes the steps that TorchOptimiser takes.
#include "services/property/method/gcn/forward_pass.h"
#include "services/property/method/gcn/optimiser.h"

namespace tundish::property::gcn {
namespace {

// to [columns, rows] = from [rows, columns], in blocks that stay in the cache.
void Transpose(int rows, int columns, const float* from, int from_stride, float* to, int to_stride) {
  using Block = Eigen::Map<Eigen::Matrix4f, 0, Eigen::OuterStride<>>;
  using ConstBlock = Eigen::Map<const Eigen::Matrix4f, 0, Eigen::OuterStride<>>;
  const int whole_rows = rows / 4 * 4, whole_columns = columns / 4 * 4;
  for (int row = 0; row < whole_rows; row += 4) {
    for (int column = 0; column < whole_columns; column += 4) {
      Eigen::Matrix4f block =
          ConstBlock(from + row * from_stride + column, Eigen::OuterStride<>(from_stride));
      block.transposeInPlace();
      Block(to + column * to_stride + row, Eigen::OuterStride<>(to_stride)) = block;
    }
  }
  for (int row = 0; row < rows; ++row) {
    for (int column = row < whole_rows ? whole_columns : 0; column < columns; ++column)
      to[column * to_stride + row] = from[row * from_stride + column];
  }
}

class Fused final : public Optimiser {
 public:
  Fused(const Problem& problem, Floats weights)
      : problem_(problem),
        layout_(problem.design.layout),
        pass_(problem.design, kChunkRows),
        weights_(std::move(weights)),
        gradient_(layout_.size),
        mean_(layout_.size),
        square_(layout_.size),
        hidden_transposed_(kHidden * kChannels * layout_.width),
        edges_transposed_(layout_.nodes * layout_.width),
        d_state_(pass_.states[0].size()),
        d_messages_(d_state_.size()) {}

  absl::StatusOr<double> Step(const Batch& batch, float rate) override {
    for (int channel = 0; channel < kChannels; ++channel) {
      Transpose(layout_.nodes, kHidden, &weights_[layout_.hidden + channel * layout_.nodes * kHidden],
                kHidden, &hidden_transposed_[channel * layout_.width], kChannels * layout_.width);
    }
    const Examples& examples = problem_.examples;
    const int size = batch.rows.size();
    double loss = 0;
    for (int first = 0, count = 0; first < size; first += count) {
      const int cluster = examples.clusters[batch.rows[first]];
      std::array<const float*, kChunkRows> dropouts;
      for (count = 0; count < std::min(kChunkRows, size - first); ++count) {
        if (examples.clusters[batch.rows[first + count]] != cluster) break;
        dropouts[count] = &problem_.dropout[batch.dropout_starts[first + count]];
      }
      const std::span<const int> rows = batch.rows.subspan(first, count);
      pass_.Run(weights_, cluster, examples.x, rows, dropouts);
      loss += BackwardThroughLoss(rows, size);
      BackwardThroughHidden(count);
      for (int layer = kLayers - 1; layer >= 0; --layer) BackwardThroughLayer(layer, count);
      pass_.kernels.embed_backward(layout_, count, pass_.bases.data(), d_state_.data(),
                                   &gradient_[layout_.embedding]);
    }
    const float steps = ++steps_;
    const AdamStep step{1 - rate * problem_.weight_decay, rate / (1 - std::pow(kAdamMomentum, steps)),
                        1 / (1 - std::pow(kAdamMemory, steps))};
    pass_.kernels.adam(layout_.size, step, gradient_.data(), mean_.data(), square_.data(), weights_.data());
    return loss / size;
  }

  absl::StatusOr<Floats> Weights() override { return weights_; }

 private:
  // Gives the sum of the rows' losses.
  double BackwardThroughLoss(std::span<const int> rows, int batch_size) {
    double loss = 0;
    for (int i = 0; i < rows.size(); ++i) {
      const float error = pass_.outputs[i] - problem_.examples.y[rows[i]];
      const float pull = std::clamp(error / problem_.loss_beta, -1.0F, 1.0F);
      loss += pull * (error - pull * problem_.loss_beta / 2);
      pass_.kernels.output_backward(layout_, weights_.data(), pull / batch_size, &pass_.hidden[i * kHidden],
                                    &pass_.hidden_slopes[i * kHidden], gradient_.data());
    }
    return loss;
  }

  void BackwardThroughHidden(int rows) {
    const int flat = kChannels * layout_.width;
    const float* d_hidden = pass_.hidden_slopes.data();
    for (int channel = 0; channel < kChannels; ++channel) {
      pass_.kernels.multiply(
          {layout_.nodes, kHidden, rows, &pass_.states[kLayers][channel * layout_.width], 1, flat, d_hidden,
           kHidden, &gradient_[layout_.hidden + channel * layout_.nodes * kHidden], kHidden, /*add=*/true});
    }
    pass_.kernels.multiply(
        {rows, flat, kHidden, d_hidden, kHidden, 1, hidden_transposed_.data(), flat, d_state_.data(), flat});
  }

  void BackwardThroughLayer(int layer, int rows) {
    const int nodes = layout_.nodes, width = layout_.width;
    const Layout::Layer& place = layout_.layers[layer];
    pass_.kernels.update_backward(rows, width, d_state_.data(), pass_.messages[layer].data(),
                                  &weights_[place.mix], pass_.slopes[layer].data(), d_messages_.data(),
                                  &gradient_[place.mix]);
    pass_.kernels.multiply({nodes, width, rows * kChannels, pass_.states[layer].data(), 1, width,
                            d_messages_.data(), width, &gradient_[place.edges], width, /*add=*/true});
    Transpose(nodes, nodes, pass_.edges[layer].data(), width, edges_transposed_.data(), width);
    pass_.kernels.multiply({rows * kChannels, width, nodes, d_messages_.data(), width, 1,
                            edges_transposed_.data(), width, d_state_.data(), width, /*add=*/true});
  }

  Problem problem_;
  const Layout& layout_;
  ForwardPass pass_;
  Floats weights_, gradient_, mean_, square_;
  Floats hidden_transposed_, edges_transposed_, d_state_, d_messages_;
  int steps_ = 0;
};

}  // namespace

std::unique_ptr<Optimiser> FusedOptimiser(const Problem& problem, Floats weights) {
  return std::make_unique<Fused>(problem, std::move(weights));
}

}  // namespace tundish::property::gcn
