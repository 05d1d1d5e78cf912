#include "services/graph/ontology/cycles.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

namespace tundish::graph {
namespace {

using Next = absl::FunctionRef<std::vector<Step>(EntityId)>;

std::vector<Step> ShortestCycle(std::span<const EntityId> tangle, Next next) {
  const absl::flat_hash_set<EntityId> inside(tangle.begin(), tangle.end());
  const EntityId start = tangle[0];
  absl::flat_hash_map<EntityId, Step> reached_by;
  std::vector<EntityId> queue = {start};
  for (size_t i = 0; !reached_by.contains(start); ++i) {
    for (const Step& step : next(queue[i])) {
      if (inside.contains(step.to()) && reached_by.emplace(step.to(), step).second)
        queue.push_back(step.to());
    }
  }
  std::vector<Step> cycle = {reached_by.at(start)};
  while (cycle.back().from != start) cycle.push_back(reached_by.at(cycle.back().from));
  std::ranges::reverse(cycle);
  return cycle;
}

}  // namespace

std::vector<Tangle> FindTangles(const snapshot::Snapshot& graph, std::span<const EntityId> starts,
                                Next next) {
  constexpr uint32_t kDone = UINT32_MAX, kUnseen = kDone - 1;
  struct Visit {
    // Places on `open`: its own, and the earliest that it reaches.
    size_t place, lowest;
    std::vector<Step> unfollowed;
  };
  std::vector<uint32_t> places(starts.empty() ? 0 : graph.entity_ids(), kUnseen);
  std::vector<EntityId> open;
  std::vector<Visit> path;
  std::vector<Tangle> tangles;
  const auto reach = [&](EntityId entity) {
    if (places[entity] == kUnseen) {
      places[entity] = open.size();
      path.push_back({open.size(), open.size(), next(entity)});
      open.push_back(entity);
    } else if (!path.empty()) {
      path.back().lowest = std::min<size_t>(path.back().lowest, places[entity]);
    }
  };
  for (const EntityId start : starts) {
    reach(start);
    while (!path.empty()) {
      if (std::vector<Step>& steps = path.back().unfollowed; !steps.empty()) {
        const EntityId to = steps.back().to();
        steps.pop_back();
        reach(to);
        continue;
      }
      const size_t place = path.back().place, lowest = path.back().lowest;
      path.pop_back();
      if (lowest < place) {
        path.back().lowest = std::min(path.back().lowest, lowest);
        continue;
      }
      const std::span<const EntityId> members = std::span(open).subspan(place);
      if (members.size() > 1)
        tangles.push_back({static_cast<int>(members.size()), ShortestCycle(members, next)});
      for (const EntityId member : members) places[member] = kDone;
      open.resize(place);
    }
  }
  return tangles;
}

}  // namespace tundish::graph
