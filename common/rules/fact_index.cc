#include "common/rules/fact_index.h"

#include <numeric>

namespace tundish::rules {

FactIndex::FactIndex(std::span<const links::Triple> triples, int entities, int relations)
    : answers_(2 * relations), fact_counts_(relations) {
  std::vector<int32_t> next(entities + 1);
  for (const auto& [head, relation, tail] : triples) {
    ++next[head + 1];
    ++next[tail + 1];
    ++fact_counts_[relation];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Atom> edges(next.back());
  for (const auto& [head, relation, tail] : triples) {
    edges[next[head]++] = {2 * relation, tail};
    edges[next[tail]++] = {2 * relation + 1, head};
  }
  ends_.reserve(edges.size());
  for (int32_t entity = 0; entity < entities; ++entity) {
    const std::span own(edges.begin() + ends_.size(), edges.begin() + next[entity]);
    std::ranges::sort(own);
    first_fan_.push_back(fans_.size());
    for (const Atom& edge : own) {
      if (fans_.size() == first_fan_.back() || fans_.back().step != edge.step) {
        fans_.push_back({edge.step, static_cast<int32_t>(ends_.size())});
        answers_[Inverse(edge.step)].push_back({entity, 0});
      }
      ends_.push_back(edge.entity);
      ++answers_[Inverse(edge.step)].back().count;
    }
  }
  first_fan_.push_back(fans_.size());
  fans_.push_back({-1, static_cast<int32_t>(ends_.size())});
  for (std::vector<Answer>& answers : answers_)
    std::ranges::stable_sort(answers, std::greater(), &Answer::count);
}

std::span<const int32_t> FactIndex::Follow(int32_t entity, Step step) const {
  const std::span<const Fan> fans = FansOf(entity);
  const auto fan = std::ranges::lower_bound(fans, step, {}, &Fan::step);
  return fan == fans.end() || fan->step != step ? std::span<const int32_t>() : EndsOf(*fan);
}

}  // namespace tundish::rules
