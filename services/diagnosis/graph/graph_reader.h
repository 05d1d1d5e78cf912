// From a graph's five levels (equipment, measurement points, signs, causes, repairs) to a noisy-OR network.
#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "common/snapshot/snapshot.h"
#include "services/diagnosis/stored_model.pb.h"
#include "tundish/diagnosis/v1/diagnosis.pb.h"

namespace tundish::diagnosis {

struct GraphKnowledge {
  // Its causes have no column yet.
  v1::Catalogue catalogue;
  stored::FaultGraph network;
  // What had to be assumed or left out.
  std::vector<std::string> notes;
};

// Fails, saying what is needed, if no cause has a sign.
absl::StatusOr<GraphKnowledge> ReadGraph(const snapshot::Snapshot& graph);

}  // namespace tundish::diagnosis
