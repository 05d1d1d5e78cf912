// Chains to try, from the paths that join the two ends of recorded facts.
#pragma once

#include "services/reasoning_evaluator/mining/questions.h"

namespace tundish::reasoning_evaluator {

// The sparser the graph, the longer its useful chains: from 2 to 5 steps.
int LongestChain(const rules::FactIndex& facts);

// The bodies that join at least two of the step's facts, best first: those that join many, by paths that a
// random walk would take.
std::vector<rules::Body> SampleBodies(const rules::FactIndex& facts, rules::Step step, uint32_t seed);

}  // namespace tundish::reasoning_evaluator
