// The paper's test of a graph against itself: each fault's own signs, with 0 to n - 1 of them taken away.
#pragma once

#include <cstdint>

#include "services/diagnosis/graph/noisy_or.h"
#include "tundish/diagnosis/v1/card.pb.h"

namespace tundish::diagnosis {

// The signs that are left are present, and all others unobserved. Up to 400 cases for each number removed:
// all that there are, or else a sample.
absl::StatusOr<std::vector<v1::MissingSignScores>> TestMissingSigns(const NoisyOrReasoner& reasoner,
                                                                    uint32_t seed);

}  // namespace tundish::diagnosis
