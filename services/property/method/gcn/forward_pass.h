#pragma once

#include "services/property/method/gcn/kernels.h"

namespace tundish::property::gcn {

// Rows whose states fit in the cache together.
inline constexpr int kChunkRows = 48;

// Runs a network on a few rows of one cluster, and keeps what the backward pass needs.
struct ForwardPass {
  // `design` outlives it.
  ForwardPass(const Design& design, int most_rows);

  // `x` has a column for each node. `dropouts` is empty, or has a stretch of the dropout for each row.
  void Run(const Floats& weights, int cluster, const Matrix& x, std::span<const int> rows,
           std::span<const float* const> dropouts = {});

  const Design& design;
  const Kernels& kernels = BestKernels();
  Floats inputs, bases;
  std::array<Floats, kLayers + 1> states;
  std::array<Floats, kLayers> edges, messages, slopes;
  Floats hidden, hidden_slopes, outputs;
};

}  // namespace tundish::property::gcn
