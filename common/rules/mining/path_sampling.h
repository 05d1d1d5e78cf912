// Chains to try, from the paths that join the two ends of recorded facts.
#pragma once

#include "common/rules/mining/questions.h"

namespace tundish::rules {

// The sparser the graph, the longer its useful chains: from 2 to 5 steps.
int LongestChain(const FactIndex& facts);

// The bodies that join at least two of the step's facts, best first: those that join many, by paths that a
// random walk would take.
std::vector<Body> SampleBodies(const FactIndex& facts, Step step, uint32_t seed);

}  // namespace tundish::rules
