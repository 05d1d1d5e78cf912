#pragma once

#include "common/base/periodic.h"
#include "common/server/metrics.h"
#include "common/snapshot/follower.h"

namespace tundish::snapshot {

// Keeps the copies up to date, and their lag in the metrics, for as long as the result exists.
inline Periodic KeepFollowing(Follower& graphs, server::Metrics& metrics) {
  return {absl::Seconds(1), [&] {
            metrics.SetGauge("tundish_graph_lag_seconds",
                             "How long ago it last had every graph's latest revision.", {},
                             absl::ToDoubleSeconds(graphs.Poll()));
          }};
}

}  // namespace tundish::snapshot
