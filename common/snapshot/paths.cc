#include "common/snapshot/paths.h"

#include <absl/container/flat_hash_map.h>

namespace tundish::snapshot {
namespace {

template <typename Visit>
void ForEachHop(const Snapshot& snapshot, EntityId entity, Visit visit) {
  for (const Edge& edge : snapshot.Outgoing(entity)) visit(Hop{&edge, true});
  for (const Edge& edge : snapshot.Incoming(entity)) visit(Hop{&edge, false});
}

// A breadth-first search from one end.
struct Ball {
  explicit Ball(EntityId centre) : distances{{centre, 0}}, rim{centre} {}

  void Grow(const Snapshot& snapshot) {
    ++radius;
    for (const EntityId entity : std::exchange(rim, {})) {
      ForEachHop(snapshot, entity, [&](Hop hop) {
        if (distances.try_emplace(hop.edge->other, radius).second) rim.push_back(hop.edge->other);
      });
    }
  }

  absl::flat_hash_map<EntityId, int> distances;
  std::vector<EntityId> rim;
  int radius = 0;
};

// Notes, for each entity on a shortest path from `level` to the ball's centre, its hops from the path's
// start.
void Trace(const Snapshot& snapshot, const Ball& ball, std::vector<EntityId> level, int position,
           int direction, absl::flat_hash_map<EntityId, int>& positions) {
  for (int distance = ball.radius - 1; distance >= 0; --distance) {
    position += direction;
    for (const EntityId entity : std::exchange(level, {})) {
      ForEachHop(snapshot, entity, [&](Hop hop) {
        const auto found = ball.distances.find(hop.edge->other);
        if (found != ball.distances.end() && found->second == distance &&
            positions.try_emplace(found->first, position).second) {
          level.push_back(found->first);
        }
      });
    }
  }
}

}  // namespace

std::vector<std::vector<Hop>> ShortestPaths(const Snapshot& snapshot, EntityId start, EntityId end,
                                            int max_hops, int limit) {
  Ball from_start(start);
  Ball from_end(end);
  std::vector<EntityId> middle;
  if (start == end) middle = {start};
  while (middle.empty()) {
    if (from_start.radius + from_end.radius == max_hops || from_start.rim.empty() || from_end.rim.empty())
      return {};
    const bool start_grows = from_start.rim.size() <= from_end.rim.size();
    Ball& grown = start_grows ? from_start : from_end;
    grown.Grow(snapshot);
    for (const EntityId entity : grown.rim) {
      if ((start_grows ? from_end : from_start).distances.contains(entity)) middle.push_back(entity);
    }
  }
  absl::flat_hash_map<EntityId, int> positions;
  for (const EntityId entity : middle) positions[entity] = from_start.radius;
  Trace(snapshot, from_start, middle, from_start.radius, -1, positions);
  Trace(snapshot, from_end, middle, from_start.radius, 1, positions);

  std::vector<std::vector<Hop>> paths;
  std::vector<Hop> path;
  const auto walk = [&](const auto& self, EntityId entity) -> void {
    if (entity == end) return paths.push_back(path);
    ForEachHop(snapshot, entity, [&](Hop hop) {
      const auto next = positions.find(hop.edge->other);
      if (paths.size() >= limit || next == positions.end() || next->second != path.size() + 1) return;
      path.push_back(hop);
      self(self, hop.edge->other);
      path.pop_back();
    });
  };
  walk(walk, start);
  return paths;
}

}  // namespace tundish::snapshot
