// The paper's evaluator: weights under which a softmax over the candidates favours the hidden answer.
#pragma once

#include "services/reasoning_evaluator/mining/questions.h"

namespace tundish::reasoning_evaluator {

// Sets the chains' weights and contributions and their features' weights, from the questions that their
// records come from.
void FitWeights(const rules::FactIndex& facts, rules::Step step, std::span<const Question> questions,
                rules::StepRules& rules);

}  // namespace tundish::reasoning_evaluator
