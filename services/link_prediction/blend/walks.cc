#include "services/link_prediction/blend/walks.h"

#include <cmath>

namespace tundish::link_prediction::blend {
namespace {

// A move starts from so many entities at most, and from each goes to an even sample of so many.
constexpr size_t kMostOrigins = 64, kWidestMove = 128;

// Sums weights by entity. For one thread, which keeps it since it is as large as the graph.
class Arrivals {
 public:
  void Reserve(int entities) { weights_.resize(std::max<size_t>(weights_.size(), entities)); }

  void Add(int32_t entity, float weight) {
    if (weights_[entity] == 0) reached_.push_back(entity);
    weights_[entity] += weight;
  }

  // Of `count` ways to go, each gets the weight over their root: between a random walk and a count of paths.
  void Spread(std::span<const int32_t> ends, float weight, size_t count) {
    const size_t stride = count / kWidestMove + 1;
    const float each = weight / std::sqrt(static_cast<float>(count));
    for (size_t i = 0; i < ends.size(); i += stride) Add(ends[i], each);
  }

  std::vector<Weighted> Take(int32_t but) {
    std::vector<Weighted> all;
    all.reserve(reached_.size());
    for (const int32_t entity : reached_) {
      if (const float weight = std::exchange(weights_[entity], 0); entity != but)
        all.push_back({entity, weight});
    }
    reached_.clear();
    return all;
  }

 private:
  std::vector<float> weights_;
  std::vector<int32_t> reached_;
};

void Move(char move, Weighted from, const rules::FactIndex& facts, const LabelIndex* labels, rules::Step step,
          Arrivals& arrivals) {
  const auto spread = [&](std::span<const int32_t> ends) { arrivals.Spread(ends, from.weight, ends.size()); };
  if (move == 'f' || move == 'b')
    return spread(facts.Follow(from.entity, move == 'f' ? step : rules::Inverse(step)));
  if (move == 'a') {
    for (const rules::FactIndex::Fan& fan : facts.FansOf(from.entity))
      arrivals.Spread(facts.EndsOf(fan), from.weight, facts.Degree(from.entity));
    return;
  }
  if (labels == nullptr) return;
  if (move != 'L')
    return spread(labels->Sharing(move == 'S' ? LabelIndex::kFirstWord : LabelIndex::kLastWord, from.entity));
  for (const auto& [other, cosine] : labels->Nearest(from.entity))
    arrivals.Add(other, from.weight * cosine * cosine);
}

}  // namespace

void KeepHeaviest(std::vector<Weighted>& entities, size_t count) {
  if (entities.size() <= count) return;
  std::ranges::nth_element(entities, entities.begin() + count, {},
                           [](Weighted one) { return std::pair(-one.weight, one.entity); });
  entities.resize(count);
}

std::array<std::vector<Weighted>, kWalks.size()> Walk(const rules::FactIndex& facts, const LabelIndex* labels,
                                                      const links::Query& query) {
  thread_local Arrivals arrivals;
  arrivals.Reserve(facts.entities());
  std::array<std::vector<Weighted>, kWalks.size()> ends;
  std::string_view begun;
  std::vector<Weighted> origins = {{query.entity, 1}};
  for (size_t i = 0; i < kWalks.size(); ++i) {
    if (const std::string_view start = kWalks[i].substr(0, kWalks[i].size() - 1);
        start != std::exchange(begun, start)) {
      origins = ends[std::ranges::find(kWalks, start) - kWalks.begin()];
      KeepHeaviest(origins, kMostOrigins);
    }
    for (const Weighted& from : origins)
      Move(kWalks[i].back(), from, facts, labels, query.directed_relation(), arrivals);
    ends[i] = arrivals.Take(query.entity);
  }
  return ends;
}

}  // namespace tundish::link_prediction::blend
