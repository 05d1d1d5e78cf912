// The paper's evaluator: weights under which a softmax over the candidates favours the hidden answer.
#pragma once

#include "services/reasoning_evaluator/mining/questions.h"

namespace tundish::reasoning_evaluator {

// Sets the weights of the chains and of their features, from the questions that their records come from.
// Returns each chain's contribution: what it gives the answers, less what it gives the wrong candidates on
// average.
std::vector<float> FitWeights(const rules::FactIndex& facts, rules::Step step,
                              std::span<const Question> questions, rules::StepRules& rules);

}  // namespace tundish::reasoning_evaluator
