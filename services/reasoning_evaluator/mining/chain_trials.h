// Measuring chains on hidden facts, and choosing those that are worth their work.
#pragma once

#include "services/reasoning_evaluator/mining/questions.h"

namespace tundish::reasoning_evaluator {

// Adds the chains with their records. The first call for a step asks as many questions as about `most_edges`
// allow, and later ones ask the same. Unless `keep_all`, a chain is dropped as soon as it is clearly of no
// use.
void TryChains(const rules::FactIndex& facts, rules::Step step, std::span<const Question> questions,
               std::span<const rules::Body> bodies, double most_edges, bool keep_all,
               rules::StepRules& rules);

// Keeps the most useful, within bounds on their number and on the work of a query. They are left in that
// order.
void KeepUseful(rules::StepRules& rules);

}  // namespace tundish::reasoning_evaluator
