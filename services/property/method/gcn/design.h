// What a graph network is, apart from its weights. docs/property-method.md has the equations.
#pragma once

#include <hwy/aligned_allocator.h>

#include <array>
#include <span>
#include <vector>

#include "common/learning/statistics.h"

namespace tundish::property::gcn {

using learning::Matrix;
using learning::Vector;
using Floats = hwy::AlignedVector<float>;

inline constexpr int kChannels = 8;
inline constexpr int kLayers = 2;
// The first unit has neither activation nor dropout, and so is a linear path to the output.
inline constexpr int kHidden = 128;
// Arrays over nodes are padded with zeros to a multiple of this, the widest vector.
inline constexpr int kLanes = 16;

// Where each part lies among a network's weights, which are one array.
struct Layout {
  Layout(int nodes, int bases);

  int nodes, bases;
  // The nodes and their padding.
  int width;
  // [bases, channels, width]
  int embedding;
  struct Layer {
    // [nodes, width]: what is learned on top of the graph, from one node to another.
    int edges;
    // [channels in, channels out], then a bias for each channel out.
    int mix;
  };
  std::array<Layer, kLayers> layers;
  // [channels, nodes, hidden]
  int hidden;
  // [hidden] each, and one number.
  int hidden_bias, output, output_bias;
  int size;
};

struct Edge {
  int one, other;
};
using Graph = std::vector<Edge>;

struct Design {
  // `x` is [rows, nodes]. A node's bases are its clipped z-score, a ramp over each of `bins` quantile bins,
  // and 1.
  static Design Fit(const Matrix& x, int bins, std::span<const Graph> graphs);

  Layout layout;
  // [4, bases, width]: start, slope, top and mean. A basis is clamp((x - start) slope, 0, top) - mean.
  Floats ramps;
  // For each cluster [nodes, width]: its graph with self-loops, normalised by degree on both sides.
  std::vector<Floats> adjacencies;
};

Floats StartingWeights(const Layout& layout, uint32_t seed);

}  // namespace tundish::property::gcn
