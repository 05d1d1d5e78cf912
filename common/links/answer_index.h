#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include "common/links/link_data.h"

namespace tundish::links {

// The answers that some triples give to each query. Immutable, so safe to share between threads.
class AnswerIndex {
 public:
  AnswerIndex(std::initializer_list<std::span<const Triple>> sets);

  // In rising order, without repeats.
  std::span<const int32_t> AnswersTo(const Query& query) const;
  bool Contains(const Triple& triple) const;

 private:
  // One entry of each for every answer, sorted by query.
  std::vector<uint64_t> queries_;
  std::vector<int32_t> answers_;
};

}  // namespace tundish::links
