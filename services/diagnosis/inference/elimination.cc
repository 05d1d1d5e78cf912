#include "services/diagnosis/inference/elimination.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>

namespace tundish::diagnosis {
namespace {

// The weight of the missing links, then the cells of the table.
using Cost = std::pair<double, double>;

class Links {
 public:
  explicit Links(const FactorGraph& graph) : states_(graph.states), of_(graph.states.size()) {
    for (const Factor& factor : graph.factors) {
      for (const int a : factor.variables) {
        for (const int b : factor.variables) {
          if (a != b) of_[a].push_back(b);
        }
      }
    }
    for (Variables& neighbours : of_) {
      std::ranges::sort(neighbours);
      neighbours.erase(std::ranges::unique(neighbours).begin(), neighbours.end());
    }
  }

  Cost CostOf(int variable, double most_cells) const {
    const Variables& around = of_[variable];
    double cells = states_[variable];
    for (const int other : around) {
      cells *= states_[other];
      if (cells > most_cells) return {INFINITY, cells};
    }
    double missing = 0;
    for (size_t i = 0; i < around.size(); ++i) {
      for (size_t j = 0; j < i; ++j)
        missing += Has(around[i], around[j]) ? 0 : states_[around[i]] * states_[around[j]];
    }
    return {missing, cells};
  }

  // Links its neighbours with one another, and returns them. `touched` gets the variables whose cost may have
  // changed.
  Variables Remove(int variable, std::vector<int>& touched) {
    Variables around = std::exchange(of_[variable], {});
    touched.assign(around.begin(), around.end());
    for (const int other : around) of_[other].erase(std::ranges::lower_bound(of_[other], variable));
    for (size_t i = 0; i < around.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        Variables& one = of_[around[i]];
        Variables& other = of_[around[j]];
        if (Has(around[i], around[j])) continue;
        std::ranges::set_intersection(one, other, std::back_inserter(touched));
        one.insert(std::ranges::lower_bound(one, around[j]), around[j]);
        other.insert(std::ranges::lower_bound(other, around[i]), around[i]);
      }
    }
    std::ranges::sort(touched);
    touched.erase(std::ranges::unique(touched).begin(), touched.end());
    return around;
  }

 private:
  bool Has(int a, int b) const { return std::ranges::binary_search(of_[a], b); }

  const std::vector<int>& states_;
  std::vector<Variables> of_;
};

}  // namespace

std::optional<std::vector<Elimination>> ChooseElimination(const FactorGraph& graph, int64_t most_cells) {
  const int count = graph.states.size();
  Links links(graph);
  std::vector<Cost> costs(count);
  // A variable is queued again when its cost changes, and its older entries are passed over.
  std::priority_queue<std::pair<Cost, int>, std::vector<std::pair<Cost, int>>, std::greater<>> queue;
  for (int v = 0; v < count; ++v) queue.emplace(costs[v] = links.CostOf(v, most_cells), v);
  std::vector<Elimination> order;
  std::vector<int> touched;
  for (double cells = 0; order.size() < count;) {
    const auto [cost, variable] = queue.top();
    queue.pop();
    if (cost != costs[variable]) continue;
    // Tables that are part of an earlier one cost nothing.
    cells += cost.first > 0 ? cost.second : 0;
    if (cost.second > most_cells || cells > most_cells) return std::nullopt;
    costs[variable] = {-1, -1};
    order.push_back({variable, links.Remove(variable, touched)});
    for (const int other : touched) {
      const Cost now = links.CostOf(other, most_cells);
      if (now != costs[other]) queue.emplace(costs[other] = now, other);
    }
  }
  return order;
}

}  // namespace tundish::diagnosis
