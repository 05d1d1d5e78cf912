// The paper's networks. It gives the GCN's sizes and activation; the rest is our reading.
#pragma once

#include <absl/status/statusor.h>

#include "services/property/method/gcn/design.h"

namespace tundish::bench {

enum class PaperNetwork { kGcn, kMlp, kCnn };

// On standardised inputs, by Adam on the squared error.
absl::StatusOr<learning::Vector> FitAndPredict(PaperNetwork kind, const property::gcn::Graph& graph,
                                               const learning::Matrix& x, const learning::Vector& y,
                                               const learning::Matrix& asked);

}  // namespace tundish::bench
