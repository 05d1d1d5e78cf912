#include "services/diagnosis/graph/causal_order.h"

#include <algorithm>
#include <span>

namespace tundish::diagnosis {

// Walks up from each node to its causes. Where the walk meets itself, it drops the weakest link of that cycle
// and goes back to below it.
CausalOrder OrderByCause(const std::vector<bool>& is_cause, const std::vector<CausalLink>& links) {
  constexpr int kNew = -1, kOnPath = -2;
  const int count = is_cause.size();
  std::vector<std::vector<CausalLink>> waiting(count);
  for (const CausalLink& link : links) waiting[link.to].push_back(link);
  CausalOrder order;
  std::vector<int> place(count, kNew), path;
  const auto visit = [&](int node) {
    place[node] = kOnPath;
    path.push_back(node);
  };
  for (int start = 0; start < 2 * count; ++start) {
    if (place[start % count] == kNew && is_cause[start % count] == (start < count)) visit(start % count);
    while (!path.empty()) {
      const int node = path.back();
      if (waiting[node].empty()) {
        place[node] = order.nodes.size();
        order.nodes.push_back(node);
        path.pop_back();
      } else if (const int cause = waiting[node].back().from; place[cause] == kNew) {
        visit(cause);
      } else if (place[cause] >= 0) {
        order.links.push_back(waiting[node].back());
        waiting[node].pop_back();
      } else {
        const int below = std::ranges::min(std::span(std::ranges::find(path, cause), path.end()), {},
                                           [&](int on) { return waiting[on].back().strength; });
        order.cut.push_back(waiting[below].back());
        waiting[below].pop_back();
        for (; path.back() != below; path.pop_back()) place[path.back()] = kNew;
      }
    }
  }
  for (CausalLink& link : order.links) link = {place[link.from], place[link.to], link.strength};
  std::ranges::stable_sort(order.links, {}, &CausalLink::from);
  return order;
}

}  // namespace tundish::diagnosis
