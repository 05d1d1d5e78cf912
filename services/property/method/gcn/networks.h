// A network for each cluster, tuned from one that all clusters share.
#pragma once

#include "common/neural/epoch_report.h"
#include "services/property/method/gcn/optimiser.h"

namespace tundish::property::gcn {

struct Recipe {
  int bins = 8;
  int epochs = 50;
  int batch_rows = 256;
  float rate = 0.015F;
  float weight_decay = 0.05F;
  float dropout = 0.1F;
  float loss_beta = 0.02F;
  // For each cluster, at a tenth of the rate.
  int tuning_epochs = 5;
};

// A smaller cluster keeps the shared network's weights.
inline constexpr int kLeastTuningRows = 100;

struct Networks {
  // `examples.x` has a column for each node, and `graphs` a graph for each cluster.
  static absl::StatusOr<Networks> Fit(const Examples& examples, std::span<const Graph> graphs,
                                      const Recipe& recipe, uint32_t seed,
                                      const neural::EpochObserver& observe = nullptr);

  Vector Predict(const Matrix& x, std::span<const int> clusters) const;

  Design design;
  // Cluster by cluster, once for each seed. The prediction is the seeds' mean.
  std::vector<Floats> weights;
};

}  // namespace tundish::property::gcn
