#include "common/snapshot/cause_chains.h"

#include <absl/container/flat_hash_set.h>
#include <absl/container/node_hash_map.h>

#include <algorithm>
#include <map>

namespace tundish::snapshot {
namespace {

namespace v1 = graph::v1;

// The role that a fact must have when the entity is its head, and when the entity is its tail.
struct Roles {
  v1::RelationRole outgoing;
  v1::RelationRole incoming;
};
constexpr Roles kCauses = {v1::RELATION_ROLE_EFFECT_TO_CAUSE, v1::RELATION_ROLE_CAUSE_TO_EFFECT};
constexpr Roles kRemedies = {v1::RELATION_ROLE_REMEDY, v1::RELATION_ROLE_REMEDY_FOR};

// Calls `visit` for each fact with those roles, leaving out facts from an entity to itself.
class FactsWithRoles {
 public:
  FactsWithRoles(const Snapshot& snapshot, Roles roles) : snapshot_(snapshot), roles_(roles) {
    for (const Relation& relation : snapshot.relations()) {
      any_outgoing_ = any_outgoing_ || relation.role == roles.outgoing;
      any_incoming_ = any_incoming_ || relation.role == roles.incoming;
    }
  }

  template <typename Visit>
  void ForEach(EntityId entity, Visit visit) const {
    const auto scan = [&](std::span<const Edge> edges, v1::RelationRole role) {
      for (const Edge& edge : edges) {
        if (snapshot_.relations()[edge.relation].role == role && edge.other != entity) visit(edge);
      }
    };
    if (any_outgoing_) scan(snapshot_.Outgoing(entity), roles_.outgoing);
    if (any_incoming_) scan(snapshot_.Incoming(entity), roles_.incoming);
  }

  std::vector<Support> Ranked(EntityId entity) const;

 private:
  const Snapshot& snapshot_;
  const Roles roles_;
  // Most graphs use one direction, and looking at the other costs a cache miss for each entity.
  bool any_outgoing_ = false;
  bool any_incoming_ = false;
};

std::pair<int, float> Strength(const Support& support) {
  return {support.source_count, support.weight.value_or(1)};
}

std::vector<Support> FactsWithRoles::Ranked(EntityId entity) const {
  absl::InlinedVector<const Edge*, 32> facts;
  ForEach(entity, [&](const Edge& edge) { facts.push_back(&edge); });
  std::ranges::sort(facts, {}, [](const Edge* edge) {
    return std::tuple(edge->other, -std::ssize(edge->sources()), edge->relation);
  });
  std::vector<Support> ranked;
  ranked.reserve(facts.size());
  for (const Edge* fact : facts) {
    if (ranked.empty() || ranked.back().entity != fact->other) ranked.push_back({fact->other});
    Support& support = ranked.back();
    support.source_count += fact->sources().size();
    support.weight = std::max(support.weight, fact->weight());
    support.facts.push_back(fact);
    __builtin_prefetch(fact->first_source);
  }
  std::ranges::sort(ranked, [&](const Support& a, const Support& b) {
    return Strength(a) != Strength(b) ? Strength(a) > Strength(b)
                                      : snapshot_.Name(a.entity) < snapshot_.Name(b.entity);
  });
  return ranked;
}

constexpr size_t kMostPrefetched = 256;

// Walks upstream from one effect, and remembers each entity's causes.
class Walker {
 public:
  Walker(const Snapshot& snapshot, EntityId effect, const ChainLimits& limits)
      : snapshot_(snapshot), causes_(snapshot, kCauses), effect_(effect), limits_(limits) {}

  const std::vector<Support>& CausesOf(EntityId entity) {
    const auto [found, is_new] = known_.try_emplace(entity);
    if (is_new) found->second = causes_.Ranked(entity);
    return found->second;
  }

  int FirstChainLength(const Support& cause) {
    Path path = {&cause};
    Extend(path, nullptr);
    return path.size();
  }

  CauseChains ChainsThrough(const Support& cause) {
    CauseChains result;
    Forks forks = {{1, {&cause}}};
    while (!forks.empty() && result.chains.size() < limits_.chains) {
      Path path = std::move(forks.extract(forks.begin()).mapped());
      Chain& chain = result.chains.emplace_back();
      chain.end = Extend(path, &forks);
      chain.steps.reserve(path.size());
      for (const Support* step : path) chain.steps.push_back(*step);
    }
    result.more = !forks.empty();
    return result;
  }

  int CountUpstream() const {
    absl::flat_hash_set<EntityId> seen = {effect_};
    seen.reserve(kMostPrefetched);
    std::vector<EntityId> level = {effect_};
    for (int hop = 0; hop < limits_.hops && !level.empty(); ++hop) {
      for (const EntityId entity : std::exchange(level, {})) {
        causes_.ForEach(entity, [&](const Edge& edge) {
          if (seen.insert(edge.other).second) level.push_back(edge.other);
        });
      }
      // The next level needs them, and so do the chains afterwards.
      snapshot_.Prefetch(std::span(level).first(std::min(level.size(), kMostPrefetched)));
    }
    return seen.size() - 1;
  }

 private:
  using Path = absl::InlinedVector<const Support*, 8>;
  // Starts of chains that were not taken, by their length and then in the order in which they were found.
  using Forks = std::multimap<int, Path>;

  bool IsOn(const Path& path, EntityId entity) const {
    return entity == effect_ || std::ranges::find(path, entity, &Support::entity) != path.end();
  }

  ChainEnd EndOf(const Path& path) const {
    ChainEnd end = ChainEnd::kRoot;
    causes_.ForEach(path.back()->entity, [&](const Edge& edge) {
      if (end != ChainEnd::kHopLimit) end = IsOn(path, edge.other) ? ChainEnd::kCycle : ChainEnd::kHopLimit;
    });
    return end;
  }

  ChainEnd Extend(Path& path, Forks* forks) {
    while (path.size() < limits_.hops) {
      const Support* best = nullptr;
      int noted = 0;
      for (const Support& cause : CausesOf(path.back()->entity)) {
        if (IsOn(path, cause.entity)) continue;
        if (best == nullptr) {
          best = &cause;
        } else if (forks != nullptr && noted++ < limits_.chains) {
          forks->emplace(path.size() + 1, path)->second.push_back(&cause);
        } else {
          break;
        }
      }
      if (best == nullptr) break;
      path.push_back(best);
    }
    return EndOf(path);
  }

  const Snapshot& snapshot_;
  const FactsWithRoles causes_;
  const EntityId effect_;
  const ChainLimits limits_;
  absl::node_hash_map<EntityId, std::vector<Support>> known_;
};

}  // namespace

std::vector<Support> DirectCauses(const Snapshot& snapshot, EntityId effect) {
  return FactsWithRoles(snapshot, kCauses).Ranked(effect);
}

std::vector<Support> Remedies(const Snapshot& snapshot, EntityId problem) {
  return FactsWithRoles(snapshot, kRemedies).Ranked(problem);
}

RecordedCauses FindRecordedCauses(const Snapshot& snapshot, EntityId effect, const ChainLimits& limits) {
  Walker walker(snapshot, effect, limits);
  RecordedCauses result{.upstream_count = walker.CountUpstream()};
  const std::vector<Support>& direct = walker.CausesOf(effect);
  result.direct_count = direct.size();

  // Length only breaks ties, so it is needed down to the last cause that ties with one that will be shown.
  std::vector<std::pair<const Support*, int>> lengths;
  for (const Support& cause : direct) {
    if (lengths.size() >= limits.causes && Strength(cause) != Strength(*lengths.back().first)) break;
    lengths.emplace_back(&cause, walker.FirstChainLength(cause));
  }
  std::ranges::stable_sort(lengths, std::greater(), [](const auto& entry) {
    return std::pair(Strength(*entry.first), -entry.second);
  });
  lengths.resize(std::min<size_t>(lengths.size(), limits.causes));
  for (const auto& [cause, length] : lengths) result.causes.push_back(walker.ChainsThrough(*cause));
  return result;
}

CauseChains FindChainsBehind(const Snapshot& snapshot, EntityId effect, const Support& cause,
                             const ChainLimits& limits) {
  return Walker(snapshot, effect, limits).ChainsThrough(cause);
}

}  // namespace tundish::snapshot
