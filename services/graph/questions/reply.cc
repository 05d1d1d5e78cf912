#include "services/graph/questions/reply.h"

#include "common/base/limits.h"

namespace tundish::graph {

std::vector<Item> Ranked(const snapshot::Snapshot& graph, const std::vector<Step>& steps) {
  struct Support {
    int sources = 0;
    std::optional<float> weight;
    std::vector<Step> facts;
  };
  absl::flat_hash_map<EntityId, Support> supports;
  for (const Step& step : steps) {
    Support& support = supports[step.to()];
    support.sources += step.edge->source_count;
    support.weight = std::max(support.weight, step.edge->weight());
    support.facts.push_back(step);
  }
  std::vector<std::tuple<int, float, std::string_view, EntityId>> order;
  order.reserve(supports.size());
  for (const auto& [entity, support] : supports)
    order.emplace_back(-support.sources, -support.weight.value_or(1), graph.Name(entity), entity);
  std::ranges::sort(order);
  std::vector<Item> items;
  items.reserve(order.size());
  for (const auto& [sources, weight, name, entity] : order)
    items.push_back({entity, std::move(supports[entity].facts)});
  return items;
}

std::vector<Reached> Reach(EntityId start, absl::FunctionRef<std::vector<Step>(EntityId)> next) {
  std::vector<Reached> reached;
  absl::flat_hash_set<EntityId> seen = {start};
  int place = -1;
  for (int hop = 0; hop < kMaxHops; ++hop) {
    for (const int end = reached.size(); place < end; ++place) {
      for (const Step& step : next(place < 0 ? start : reached[place].step.to())) {
        if (seen.insert(step.to()).second) reached.push_back({step, place});
      }
    }
  }
  return reached;
}

std::vector<Step> WayTo(const std::vector<Reached>& reached, int place) {
  std::vector<Step> way;
  for (; place >= 0; place = reached[place].parent) way.push_back(reached[place].step);
  std::ranges::reverse(way);
  return way;
}

}  // namespace tundish::graph
