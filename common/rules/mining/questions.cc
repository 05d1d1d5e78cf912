#include "common/rules/mining/questions.h"

#include <random>

namespace tundish::rules {

std::vector<Question> QuestionsOf(const FactIndex& facts, Step step, uint32_t seed) {
  constexpr size_t kMostQuestions = 10'000;
  std::vector<Question> questions;
  for (const auto& [answer, count] : facts.AnswersOf(step)) {
    for (const int32_t given : facts.Follow(answer, Inverse(step))) {
      if (given != answer) questions.push_back({given, answer});
    }
  }
  std::ranges::shuffle(questions, std::mt19937(seed));
  questions.resize(std::min(questions.size(), kMostQuestions));
  return questions;
}

int Examiner::Ask(const ChainTree& tree, Question question, Visitor visit) {
  const std::span<const int32_t> answers = facts_.Follow(question.given, step_);
  for (const int32_t answer : answers) kinds_[answer] = kOtherAnswer;
  kinds_[question.answer] = kAnswer;
  const int edges =
      grounder_.Ground(facts_, tree, question.given, {step_, question.answer},
                       [&](int chain, std::span<const Reached> reached, int work) {
                         int errors = 0, hits = 0;
                         for (const Reached& one : reached) {
                           errors += kinds_[one.entity] == kError;
                           hits += kinds_[one.entity] == kAnswer;
                         }
                         visit(chain, reached,
                               {errors + hits > 0 ? 1 : 0, hits, static_cast<float>(errors) / answers.size(),
                                static_cast<float>(work)});
                       });
  for (const int32_t answer : answers) kinds_[answer] = kError;
  return edges;
}

}  // namespace tundish::rules
