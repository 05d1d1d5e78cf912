#include "services/property/method/feature_graphs.h"

#include "common/learning/splits.h"

namespace tundish::property {
namespace {

std::vector<int> OfKind(std::span<const Input> nodes, InputKind kind) {
  std::vector<int> found;
  for (int node = 0; node < nodes.size(); ++node) {
    if (nodes[node].kind == kind) found.push_back(node);
  }
  return found;
}

bool AtCoiling(const Input& variable) { return variable.meaning == "DF" || variable.meaning == "VF"; }

bool InFormula(const Input& element, const Input& variable) {
  constexpr std::array<std::string_view, 6> kElements = {"C", "Mn", "Si", "Cr", "Ni", "Mo"};
  return std::ranges::count(std::span(kElements).first(AtCoiling(variable) ? 3 : 6), element.meaning) > 0;
}

gcn::Graph ProcessEdges(std::span<const Input> nodes) {
  gcn::Graph graph;
  const std::vector<int> steps = OfKind(nodes, InputKind::kProcess);
  for (int i = 0; i < steps.size(); ++i) {
    if (i > 0) graph.push_back({steps[i - 1], steps[i]});
    if (nodes[steps[i]].meaning != "coiling temperature") continue;
    for (const int variable : OfKind(nodes, InputKind::kMetallurgy)) {
      if (AtCoiling(nodes[variable])) graph.push_back({steps[i], variable});
    }
  }
  return graph;
}

}  // namespace

std::vector<GraphCandidate> CandidateGraphs(std::span<const Input> nodes, const gcn::Examples& examples,
                                            int clusters) {
  const std::vector<gcn::Graph> chains(clusters, ProcessEdges(nodes));
  const std::vector<int> variables = OfKind(nodes, InputKind::kMetallurgy);
  const std::vector<int> elements = OfKind(nodes, InputKind::kElement);
  if (variables.empty() || elements.empty()) return {{"process chain", chains}};

  std::vector<GraphCandidate> candidates = {{"formula elements", chains},
                                            {"top 3 elements", chains},
                                            {"top 2 elements", chains},
                                            {"top element", chains}};
  for (int cluster = 0; cluster < clusters; ++cluster) {
    const learning::Rows rows = learning::HoldOut(examples.clusters, cluster).held_out;
    for (const int variable : variables) {
      std::vector<std::pair<double, int>> ranked;
      for (const int element : elements) {
        if (InFormula(nodes[element], nodes[variable]))
          candidates[0].graphs[cluster].push_back({element, variable});
        ranked.emplace_back(
            -std::abs(learning::Pearson(examples.x(rows, element), examples.x(rows, variable))), element);
      }
      std::ranges::sort(ranked);
      for (int candidate = 1; candidate < 4; ++candidate) {
        for (int i = 0; i < std::min<int>(4 - candidate, ranked.size()); ++i)
          candidates[candidate].graphs[cluster].push_back({ranked[i].second, variable});
      }
    }
  }
  return candidates;
}

}  // namespace tundish::property
