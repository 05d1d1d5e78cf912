#include "services/property/method/gcn/design.h"

#include "common/learning/splits.h"

namespace tundish::property::gcn {
namespace {

constexpr double kClippedShare = 0.005;
constexpr int kMostRampRows = 20'000;

int Padded(int count) { return (count + kLanes - 1) / kLanes * kLanes; }

Floats FitRamps(const Matrix& x, const Layout& layout) {
  const Matrix sample = x(learning::SampleRows(x.rows(), kMostRampRows, 0), Eigen::placeholders::all);
  const int bins = layout.bases - 2, table = layout.bases * layout.width;
  Floats ramps(4 * table);
  for (int node = 0; node < layout.nodes; ++node) {
    const std::vector<float> sorted = learning::SortedColumn(sample, node);
    const float low = learning::Quantile(sorted, kClippedShare);
    const float high = learning::Quantile(sorted, 1 - kClippedShare);
    const auto edge = [&](int bin) {
      return std::clamp(learning::Quantile(sorted, 1.0 * bin / bins), low, high);
    };
    for (int basis = 0; basis <= bins; ++basis) {
      const float start = basis == 0 ? low : edge(basis - 1);
      const float length = (basis == 0 ? high : edge(basis)) - start;
      if (length < 1e-30F) continue;
      const Eigen::ArrayXf ramp = ((sample.col(node).array() - start) / length).max(0).min(1);
      const float top = basis == 0 ? 1 / std::sqrt((ramp - ramp.mean()).square().mean()) : 1;
      float* place = &ramps[basis * layout.width + node];
      place[0] = start;
      place[table] = top / length;
      place[2 * table] = top;
      place[3 * table] = top * ramp.mean();
    }
    ramps[3 * table + (bins + 1) * layout.width + node] = -1;
  }
  return ramps;
}

Floats Adjacency(const Graph& graph, const Layout& layout) {
  Matrix joined = Matrix::Identity(layout.nodes, layout.nodes);
  for (const auto& [one, other] : graph) joined(one, other) = joined(other, one) = 1;
  const Vector scale = joined.rowwise().sum().cwiseSqrt().cwiseInverse();
  Floats adjacency(layout.nodes * layout.width);
  Matrix::Map(adjacency.data(), layout.nodes, layout.width).leftCols(layout.nodes) =
      scale.asDiagonal() * joined * scale.asDiagonal();
  return adjacency;
}

}  // namespace

Layout::Layout(int nodes, int bases) : nodes(nodes), bases(bases), width(Padded(nodes)), size(0) {
  const auto take = [&](int count) { return std::exchange(size, size + Padded(count)); };
  embedding = take(bases * kChannels * width);
  for (Layer& layer : layers) layer = {take(nodes * width), take((kChannels + 1) * kChannels)};
  hidden = take(kChannels * nodes * kHidden);
  hidden_bias = take(kHidden);
  output = take(kHidden);
  output_bias = take(1);
}

Design Design::Fit(const Matrix& x, int bins, std::span<const Graph> graphs) {
  Design design{Layout(x.cols(), bins + 2)};
  design.ramps = FitRamps(x, design.layout);
  for (const Graph& graph : graphs) design.adjacencies.push_back(Adjacency(graph, design.layout));
  return design;
}

Floats StartingWeights(const Layout& layout, uint32_t seed) {
  std::mt19937 random(seed);
  Floats weights(layout.size);
  std::normal_distribution<float> normal(0, 0.5F / std::sqrt(layout.bases - 1.0F));
  for (int line = 0; line < (layout.bases - 1) * kChannels; ++line)
    std::generate_n(&weights[layout.embedding + line * layout.width], layout.nodes,
                    [&] { return normal(random); });
  const auto fill = [&](int first, int count, float inputs) {
    std::uniform_real_distribution<float> uniform(-1 / std::sqrt(inputs), 1 / std::sqrt(inputs));
    std::generate_n(&weights[first], count, [&] { return uniform(random); });
  };
  for (const Layout::Layer& layer : layout.layers) fill(layer.mix, (kChannels + 1) * kChannels, kChannels);
  const int flat = kChannels * layout.nodes;
  fill(layout.hidden, (flat + 1) * kHidden, flat);
  fill(layout.output, kHidden, kHidden);
  for (int line = 0; line <= flat; ++line) weights[layout.hidden + line * kHidden] = 0;
  weights[layout.output] = 1;
  return weights;
}

}  // namespace tundish::property::gcn
