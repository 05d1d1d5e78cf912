#include "tests/services/diagnosis/examples.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "common/learning/splits.h"

namespace tundish::test {

using diagnosis::kUnobserved;

std::vector<int> DrawStates(const diagnosis::FactorGraph& network, std::mt19937& random) {
  std::vector<int> states(network.states.size(), kUnobserved);
  while (std::ranges::count(states, kUnobserved) > 0) {
    for (const diagnosis::Factor& family : network.factors) {
      const int own = family.variables.back();
      if (std::ranges::count(family.variables, kUnobserved, [&](int v) { return states[v]; }) != 1 ||
          states[own] != kUnobserved)
        continue;
      size_t first = 0;
      for (const int v : family.variables) first = first * network.states[v] + std::max(states[v], 0);
      const double* const row = &family.values[first];
      states[own] = std::discrete_distribution<int>(row, row + network.states[own])(random);
    }
  }
  return states;
}

std::vector<int> DrawEvidence(const diagnosis::FactorGraph& network, std::mt19937& random) {
  std::vector<int> states = DrawStates(network, random);
  for (const diagnosis::Factor& family : network.factors) {
    for (const int v : family.variables) {
      if (v != family.variables.back() || random() % 2 == 0) states[v] = kUnobserved;
    }
  }
  return states;
}

diagnosis::stored::FaultGraph RandomFaultGraph(int causes, int signs, int signs_each, std::mt19937& random) {
  std::uniform_real_distribution<double> strength(0.3, 0.95);
  diagnosis::stored::FaultGraph graph;
  graph.set_causes(causes);
  for (int node = 0; node < causes + signs; ++node)
    graph.add_nodes()->set_leak((node < causes ? 1 : 0.1) / (causes + 1));
  const auto link = [&](int from, int to) {
    graph.mutable_nodes(to)->add_parents(from);
    graph.mutable_nodes(to)->add_strengths(strength(random));
  };
  for (int cause = 0; cause < causes; ++cause) {
    if (cause % 4 == 3) link(cause - 1 - random() % std::min(cause, 40), cause);
    for (const int sign : learning::SampleRows(signs, signs_each, random())) link(cause, causes + sign);
  }
  return graph;
}

absl::StatusOr<Table> TriplesOf(const diagnosis::stored::FaultGraph& graph) {
  std::vector<Column> columns = {Column("head"), Column("relation"), Column("tail"), Column("weight")};
  for (int node = 0; node < graph.nodes_size(); ++node) {
    for (int i = 0; i < graph.nodes(node).parents_size(); ++i) {
      columns[0].AddText(absl::StrCat("cause ", graph.nodes(node).parents(i)));
      columns[1].AddText(node < graph.causes() ? "causes" : "has sign");
      columns[2].AddText(absl::StrCat(node < graph.causes() ? "cause " : "sign ", node));
      columns[3].AddNumber(graph.nodes(node).strengths(i));
    }
  }
  return Table::Make("simulated-faults.csv", std::move(columns));
}

std::vector<float> DrawFault(const diagnosis::FaultGraph& graph, int cause, std::mt19937& random) {
  std::vector<float> present(graph.nodes());
  for (int node = 0; node < graph.nodes(); ++node) {
    double absent = node == cause ? 0 : node < graph.causes() ? 1 : 1 - graph.Leak(node);
    for (const auto& [parent, strength] : graph.Parents(node)) absent *= 1 - present[parent] * strength;
    present[node] = std::bernoulli_distribution(absent)(random) ? 0 : 1;
  }
  return present;
}

}  // namespace tundish::test
