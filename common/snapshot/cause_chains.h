// Why something happens, as far as a graph records it.
#pragma once

#include <absl/container/inlined_vector.h>

#include <optional>
#include <vector>

#include "common/snapshot/snapshot.h"

namespace tundish::snapshot {

// A cause of an entity, or a remedy for it, with every fact that says so ("causes", "caused by"…).
struct Support {
  EntityId entity;
  int source_count = 0;
  // The greatest that any of the facts has.
  std::optional<float> weight;
  // The one with the most sources first.
  absl::InlinedVector<const Edge*, 1> facts;
};

// Most sources first, then greatest weight (a missing one counts as 1), then by name.
std::vector<Support> DirectCauses(const Snapshot& snapshot, EntityId effect);
std::vector<Support> Remedies(const Snapshot& snapshot, EntityId problem);

enum class ChainEnd { kRoot, kCycle, kHopLimit };

struct Chain {
  // From the direct cause backwards. No entity comes twice, and the effect does not come at all.
  std::vector<Support> steps;
  ChainEnd end;
};

// The chains through one direct cause.
struct CauseChains {
  // The first follows the best supported cause at each step. The others leave an earlier one as near the
  // effect as they can, so that a few chains show different explanations.
  std::vector<Chain> chains;
  bool more = false;

  const Support& cause() const { return chains[0].steps[0]; }
};

struct ChainLimits {
  int causes = 10;
  int chains = 3;
  int hops = 8;
};

struct RecordedCauses {
  // Ranked by sources, then weight, then the shorter first chain.
  std::vector<CauseChains> causes;
  int direct_count = 0;
  // Entities within the limit of hops.
  int upstream_count = 0;
};

RecordedCauses FindRecordedCauses(const Snapshot& snapshot, EntityId effect, const ChainLimits& limits);

// The recorded chains behind `cause`, which may be only a suspected cause of `effect` and then has no facts.
CauseChains FindChainsBehind(const Snapshot& snapshot, EntityId effect, const Support& cause,
                             const ChainLimits& limits);

}  // namespace tundish::snapshot
