#include "common/links/answer_index.h"

#include <algorithm>

namespace tundish::links {
namespace {

uint64_t KeyOf(const Query& query) {
  return static_cast<uint64_t>(query.entity) << 32 | query.directed_relation();
}

}  // namespace

AnswerIndex::AnswerIndex(std::initializer_list<std::span<const Triple>> sets) {
  std::vector<std::pair<uint64_t, int32_t>> entries;
  for (const std::span<const Triple> triples : sets) {
    for (const Triple& triple : triples) {
      for (const bool head : {false, true})
        entries.emplace_back(KeyOf(triple.Ask(head)), triple.Answer(head));
    }
  }
  std::ranges::sort(entries);
  entries.erase(std::ranges::unique(entries).begin(), entries.end());
  for (const auto& [query, answer] : entries) {
    queries_.push_back(query);
    answers_.push_back(answer);
  }
}

std::span<const int32_t> AnswerIndex::AnswersTo(const Query& query) const {
  const auto found = std::ranges::equal_range(queries_, KeyOf(query));
  return std::span(answers_).subspan(found.begin() - queries_.begin(), found.size());
}

bool AnswerIndex::Contains(const Triple& triple) const {
  return std::ranges::binary_search(AnswersTo(triple.Ask(false)), triple.tail);
}

}  // namespace tundish::links
