#include "common/rules/mining/entity_rules.h"

#include <absl/container/flat_hash_map.h>

#include "common/base/status.h"
#include "common/learning/parallel.h"
#include "common/rules/mining/questions.h"

namespace tundish::rules {
namespace {

constexpr size_t kMostRules = 1'000'000;
constexpr float kLeastConfidence = 0.01;
// Of a fan with more ends, only that the entity has one counts. So a hub costs each of its heads little.
constexpr size_t kWidestFan = 200;
constexpr int kEntitiesATask = 512;

int HolderCount(const FactIndex& facts, Atom atom) {
  return atom.entity == Atom::kAny ? facts.AnswersOf(Inverse(atom.step)).size()
                                   : facts.Follow(atom.entity, Inverse(atom.step)).size();
}

float ConfidenceOf(int support, int holders) { return support / (holders + kUnseenErrors); }

bool IsBetter(const EntityRule& a, const EntityRule& b) {
  return std::tuple(-a.confidence, a.head, a.body) < std::tuple(-b.confidence, b.head, b.body);
}

void KeepFirst(std::vector<EntityRule>& found, size_t count) {
  if (found.size() > count) std::ranges::nth_element(found, found.begin() + count, IsBetter);
  found.resize(std::min(found.size(), count));
}

void MineHead(const FactIndex& facts, Atom head, std::span<const int32_t> holders,
              absl::flat_hash_map<Atom, int>& supports, std::vector<EntityRule>& kept) {
  supports.clear();
  for (const int32_t holder : holders) {
    for (const FactIndex::Fan& fan : facts.FansOf(holder)) {
      const std::span<const int32_t> ends = facts.EndsOf(fan);
      // A fact about the same two entities tells nothing of others.
      if (fan.step != head.step && (ends.size() > 1 || ends[0] != head.entity)) ++supports[{fan.step}];
      if (ends.size() > kWidestFan) continue;
      for (const int32_t end : ends) {
        if (end != head.entity) ++supports[{fan.step, end}];
      }
    }
  }
  std::vector<EntityRule> found;
  for (const auto& [body, support] : supports) {
    if (support < kLeastHits) continue;
    const int count = HolderCount(facts, body);
    // A rule whose conclusions are all recorded would only ever speak of new facts' entities.
    if (ConfidenceOf(support, count) >= kLeastConfidence && support < count)
      found.push_back({head, body, support, ConfidenceOf(support, count)});
  }
  KeepFirst(found, 20 + std::min<size_t>(holders.size(), 500));
  kept.insert(kept.end(), found.begin(), found.end());
}

}  // namespace

absl::StatusOr<std::vector<EntityRule>> MineEntityRules(const FactIndex& facts) {
  std::vector<EntityRule> all;
  std::mutex mutex;
  RETURN_IF_ERROR(
      learning::ForEach((facts.entities() + kEntitiesATask - 1) / kEntitiesATask, [&](size_t task) {
        absl::flat_hash_map<Atom, int> supports;
        std::vector<EntityRule> kept;
        for (int32_t entity = task * kEntitiesATask;
             entity < std::min<int>(facts.entities(), (task + 1) * kEntitiesATask); ++entity) {
          for (const FactIndex::Fan& fan : facts.FansOf(entity)) {
            if (facts.EndsOf(fan).size() >= kLeastHits)
              MineHead(facts, {Inverse(fan.step), entity}, facts.EndsOf(fan), supports, kept);
          }
        }
        const std::lock_guard lock(mutex);
        all.insert(all.end(), kept.begin(), kept.end());
        if (all.size() > 2 * kMostRules) KeepFirst(all, kMostRules);
        return absl::OkStatus();
      }));
  KeepFirst(all, kMostRules);
  std::ranges::sort(all, IsBetter);
  return all;
}

std::vector<int32_t> Holders(const FactIndex& facts, Atom atom) {
  std::vector<int32_t> holders;
  if (atom.entity == Atom::kAny) {
    std::ranges::transform(facts.AnswersOf(Inverse(atom.step)), std::back_inserter(holders),
                           &FactIndex::Answer::entity);
  } else {
    std::ranges::copy(facts.Follow(atom.entity, Inverse(atom.step)), std::back_inserter(holders));
  }
  return holders;
}

void Measure(const FactIndex& facts, EntityRule& rule) {
  const std::vector<int32_t> holders = Holders(facts, rule.body);
  rule.support = std::ranges::count_if(
      holders, [&](int32_t holder) { return facts.Has(holder, rule.head.step, rule.head.entity); });
  rule.confidence = ConfidenceOf(rule.support, holders.size());
}

}  // namespace tundish::rules
