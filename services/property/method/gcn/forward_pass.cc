#include "services/property/method/gcn/forward_pass.h"

namespace tundish::property::gcn {

ForwardPass::ForwardPass(const Design& design, int most_rows)
    : design(design),
      inputs(most_rows * design.layout.width),
      bases(inputs.size() * design.layout.bases),
      hidden(most_rows * kHidden),
      hidden_slopes(hidden.size()),
      outputs(most_rows) {
  for (Floats& state : states) state.resize(inputs.size() * kChannels);
  for (int layer = 0; layer < kLayers; ++layer) {
    edges[layer].resize(design.layout.nodes * design.layout.width);
    messages[layer].resize(states[0].size());
    slopes[layer].resize(states[0].size());
  }
}

void ForwardPass::Run(const Floats& weights, int cluster, const Matrix& x, std::span<const int> rows,
                      std::span<const float* const> dropouts) {
  const Layout& layout = design.layout;
  const int count = rows.size(), nodes = layout.nodes, width = layout.width;
  for (int i = 0; i < count; ++i) std::copy_n(&x(rows[i], 0), nodes, &inputs[i * width]);
  kernels.embed(design, count, inputs.data(), &weights[layout.embedding], bases.data(), states[0].data());
  for (int layer = 0; layer < kLayers; ++layer) {
    const Layout::Layer& place = layout.layers[layer];
    Vector::Map(edges[layer].data(), nodes * width) =
        Vector::Map(design.adjacencies[cluster].data(), nodes * width) +
        Vector::Map(&weights[place.edges], nodes * width);
    kernels.multiply({count * kChannels, width, nodes, states[layer].data(), width, 1, edges[layer].data(),
                      width, messages[layer].data(), width});
    kernels.update(count, width, states[layer].data(), messages[layer].data(), &weights[place.mix],
                   states[layer + 1].data(), slopes[layer].data());
  }
  for (int channel = 0; channel < kChannels; ++channel) {
    kernels.multiply({count, kHidden, nodes, &states[kLayers][channel * width], kChannels * width, 1,
                      &weights[layout.hidden + channel * nodes * kHidden], kHidden, hidden.data(), kHidden,
                      /*add=*/channel > 0});
  }
  for (int i = 0; i < count; ++i) {
    outputs[i] = kernels.output(layout, weights.data(), dropouts.empty() ? nullptr : dropouts[i],
                                &hidden[i * kHidden], &hidden_slopes[i * kHidden]);
  }
}

}  // namespace tundish::property::gcn
