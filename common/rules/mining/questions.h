// The facts that rules are tried on, each hidden in its turn.
#pragma once

#include <vector>

#include "common/rules/grounding.h"

namespace tundish::rules {

// A rule that derives fewer facts is not kept.
inline constexpr int kLeastHits = 2;

struct Question {
  int32_t given, answer;
};

// Up to 10,000 of the step's facts, in an order that the seed decides. Loops are left out, since no path
// proves one.
std::vector<Question> QuestionsOf(const FactIndex& facts, Step step, uint32_t seed);

// Grounds chains with a question's own fact hidden, and tells answers from errors. For one thread.
class Examiner {
 public:
  // `outcome` is what this question adds to the chain's record.
  using Visitor =
      absl::FunctionRef<void(int chain, std::span<const Reached> reached, const ChainRecord& outcome)>;

  Examiner(const FactIndex& facts, Step step) : facts_(facts), step_(step), kinds_(facts.entities()) {}

  // Returns the edges that were followed.
  int Ask(const ChainTree& tree, Question question, Visitor visit);

 private:
  enum Kind : uint8_t { kError, kOtherAnswer, kAnswer };

  const FactIndex& facts_;
  const Step step_;
  Grounder grounder_;
  // By entity.
  std::vector<Kind> kinds_;
};

}  // namespace tundish::rules
