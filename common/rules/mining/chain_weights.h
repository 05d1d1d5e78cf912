// The paper's evaluator: weights under which a softmax over the candidates favours the hidden answer.
#pragma once

#include "common/rules/mining/questions.h"

namespace tundish::rules {

// Sets the chains' weights and contributions and their features' weights, from the questions that their
// records come from.
void FitWeights(const FactIndex& facts, Step step, std::span<const Question> questions, StepRules& rules);

}  // namespace tundish::rules
