// A graph's facts, packed for following paths.
#pragma once

#include <span>
#include <vector>

#include "common/links/link_data.h"
#include "common/rules/rule.h"

namespace tundish::rules {

// Immutable, so safe to share between threads.
class FactIndex {
 public:
  // The edges of one entity with one step. The next fan starts where it ends.
  struct Fan {
    Step step;
    int32_t begin;
  };
  struct Answer {
    int32_t entity;
    // The facts that it answers the step in.
    int32_t count;
  };

  // The triples have no repeats.
  FactIndex(std::span<const links::Triple> triples, int entities, int relations);

  int entities() const { return first_fan_.size() - 1; }
  int steps() const { return answers_.size(); }
  int64_t edges() const { return ends_.size(); }

  // By rising step.
  std::span<const Fan> FansOf(int32_t entity) const {
    return {fans_.data() + first_fan_[entity], fans_.data() + first_fan_[entity + 1]};
  }
  // Rising. The fan is one that FansOf gave.
  std::span<const int32_t> EndsOf(const Fan& fan) const {
    return {ends_.data() + fan.begin, ends_.data() + (&fan)[1].begin};
  }
  std::span<const int32_t> Follow(int32_t entity, Step step) const;
  bool Has(int32_t entity, Step step, int32_t other) const {
    return std::ranges::binary_search(Follow(entity, step), other);
  }
  int Degree(int32_t entity) const {
    return fans_[first_fan_[entity + 1]].begin - fans_[first_fan_[entity]].begin;
  }

  // The commonest first.
  std::span<const Answer> AnswersOf(Step step) const { return answers_[step]; }
  int FactCount(Step step) const { return fact_counts_[step / 2]; }

 private:
  std::vector<int32_t> first_fan_;
  // With one more at the end.
  std::vector<Fan> fans_;
  std::vector<int32_t> ends_;
  std::vector<std::vector<Answer>> answers_;
  std::vector<int32_t> fact_counts_;
};

}  // namespace tundish::rules
