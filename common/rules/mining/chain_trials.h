// Measuring chains on hidden facts, and choosing those that are worth their work.
#pragma once

#include "common/rules/mining/questions.h"

namespace tundish::rules {

// Adds the chains with their records. The first call for a step asks as many questions as about `most_edges`
// allow, and later ones ask the same. Unless `keep_all`, a chain is dropped as soon as it is clearly of no
// use.
void TryChains(const FactIndex& facts, Step step, std::span<const Question> questions,
               std::span<const Body> bodies, double most_edges, bool keep_all, StepRules& rules);

// Keeps the most useful, within bounds on their number and on the work of a query. They are left in that
// order.
void KeepUseful(StepRules& rules);

}  // namespace tundish::rules
