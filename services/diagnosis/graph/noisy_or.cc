#include "services/diagnosis/graph/noisy_or.h"

#include <algorithm>

#include "common/base/status.h"
#include "services/diagnosis/inference/belief_propagation.h"

namespace tundish::diagnosis {
namespace {

// Causes whose presence is weighed, and signs that are then tried with an inference each, to find the next
// check.
constexpr size_t kCausesWeighed = 12;
constexpr size_t kSignsTried = 6;

bool InScope(const Observation& seen, int node) { return node >= seen.scope.size() || seen.scope[node]; }

// The factors of the causes that are wanted and of all that is tied to them by what was seen.
class Subnetwork {
 public:
  Subnetwork(const FaultGraph& graph, const Observation& seen, const std::vector<char>& wanted)
      : graph_(graph), seen_(seen), variable_(graph.nodes(), -1), added_(graph.nodes()) {
    // Any other node sums to 1, whatever its parents are.
    std::vector<char> matters = wanted;
    for (int node = 0; node < graph.nodes(); ++node) matters[node] |= !std::isnan(seen.signs[node]);
    graph.MarkAncestors(matters);
    for (int cause = 0; cause < graph.causes(); ++cause) {
      if (wanted[cause] && IsOpen(cause)) VariableOf(cause);
    }
    // More are opened on the way.
    for (size_t next = 0; next < open_.size();) {
      const int cause = open_[next++];
      AddFamily(cause);
      double none_shown = 1;
      for (const auto& [child, strength] : graph.Children(cause)) {
        if (!matters[child] || !InScope(seen, child)) continue;
        if (seen.signs[child] == 0) {
          none_shown *= 1 - strength;
        } else {
          AddFamily(child);
        }
      }
      if (none_shown < 1) factors.factors.push_back({{variable_[cause]}, {1, none_shown}});
    }
  }

  // -1 if it was observed.
  int Variable(int cause) const { return variable_[cause]; }

  FactorGraph factors;

 private:
  bool IsOpen(int node) const { return std::isnan(seen_.signs[node]) && InScope(seen_, node); }

  int NewVariable() {
    factors.states.push_back(2);
    return factors.states.size() - 1;
  }

  int VariableOf(int cause) {
    if (variable_[cause] >= 0) return variable_[cause];
    open_.push_back(cause);
    return variable_[cause] = NewVariable();
  }

  // A node with many parents becomes a chain, each link of which says whether any parent so far brought it
  // about. A node that is present ends in a link without a variable of its own.
  void AddFamily(int node) {
    if (std::exchange(added_[node], true)) return;
    double absent = 1 - graph_.Leak(node);
    absl::InlinedVector<FaultGraph::Link, 8> parents;
    for (const FaultGraph::Link& parent : graph_.Parents(node)) {
      if (IsOpen(parent.other)) parents.push_back({VariableOf(parent.other), parent.strength});
      if (seen_.signs[parent.other] == 1) absent *= 1 - parent.strength;
    }
    const int own = IsOpen(node) ? VariableOf(node) : -1;
    if (parents.empty()) factors.factors.push_back({{own}, {absent, 1 - absent}});
    int so_far = -1;
    for (size_t i = 0; i < parents.size(); ++i) {
      const int out = i + 1 < parents.size() ? NewVariable() : own;
      Factor& link = factors.factors.emplace_back();
      for (const int variable : {so_far, parents[i].other, out}) {
        if (variable >= 0) link.variables.push_back(variable);
      }
      const double cases[] = {absent, absent * (1 - parents[i].strength), 0, 0};
      for (const double still_absent : std::span(cases).first(so_far < 0 ? 2 : 4)) {
        if (out >= 0) link.values.push_back(still_absent);
        link.values.push_back(1 - still_absent);
      }
      so_far = out;
      absent = 1;
    }
  }

  const FaultGraph& graph_;
  const Observation& seen_;
  std::vector<int> variable_;
  std::vector<char> added_;
  std::vector<int> open_;
};

double BinaryDivergence(double after, double before) {
  return Surprise(after, before) + Surprise(1 - after, 1 - before);
}

// The unobserved signs that seem to tell most, each with its probability as if the causes were independent.
std::vector<std::pair<Check, double>> PromisingSigns(const FaultGraph& graph, const Observation& seen,
                                                     std::vector<Chance> chances) {
  std::vector<double> present(graph.nodes()), bits(graph.nodes());
  for (const Chance& chance : chances) present[chance.cause] = chance.probability;
  for (int node = 0; node < graph.nodes(); ++node) {
    if (present[node] > 0 || seen.signs[node] == 0 || !InScope(seen, node)) continue;
    double absent = 1 - graph.Leak(node);
    for (const auto& [parent, strength] : graph.Parents(node)) absent *= 1 - present[parent] * strength;
    present[node] = 1 - absent;
  }
  std::ranges::stable_sort(chances, {}, [](const Chance& c) { return std::abs(c.probability - 0.5); });
  chances.resize(std::min(chances.size(), kCausesWeighed));
  for (const auto& [cause, p, recorded] : chances) {
    const std::vector<double> scores = graph.PathScores(cause);
    for (int sign = graph.causes(); sign < graph.nodes(); ++sign) {
      if (scores[sign] == 0 || !std::isnan(seen.signs[sign])) continue;
      const double without = std::min(1.0, (1 - present[sign]) / (1 - p * scores[sign]));
      bits[sign] += p * BinaryDivergence(without * (1 - scores[sign]), 1 - present[sign]) +
                    (1 - p) * BinaryDivergence(without, 1 - present[sign]);
    }
  }
  std::vector<std::pair<Check, double>> signs;
  for (int sign = graph.causes(); sign < graph.nodes(); ++sign) {
    if (bits[sign] > 0) signs.push_back({{sign, bits[sign]}, present[sign]});
  }
  std::ranges::stable_sort(signs, std::greater(), [](const auto& sign) { return sign.first.bits; });
  signs.resize(std::min(signs.size(), kSignsTried));
  return signs;
}

}  // namespace

absl::StatusOr<Belief> NoisyOrReasoner::Posteriors(const Observation& seen,
                                                   const std::vector<char>& wanted) const {
  Subnetwork network(graph_, seen, wanted);
  const std::vector<int> nothing(network.factors.states.size(), kUnobserved);
  const auto inference = BestInference(std::move(network.factors), most_exact_cells_);
  const std::optional<Marginals> marginals = inference->Infer(nothing);
  if (!marginals) return Impossible();
  Belief belief{.exact = inference->exact()};
  for (int cause = 0; cause < graph_.causes(); ++cause) {
    if (!wanted[cause] || !InScope(seen, cause)) continue;
    const int variable = network.Variable(cause);
    belief.chances.push_back(
        {cause, variable < 0 ? seen.signs[cause] : marginals->Of(variable)[1], variable < 0});
  }
  return belief;
}

absl::StatusOr<Belief> NoisyOrReasoner::Infer(const Observation& seen) const {
  std::vector<char> candidates(graph_.nodes());
  std::ranges::transform(seen.signs, candidates.begin(), [](float value) { return value == 1; });
  const bool any_present = std::ranges::count(candidates, true) > 0;
  graph_.MarkAncestors(candidates);
  std::vector<char> wanted(graph_.nodes(), seen.only.empty());
  for (const int cause : seen.only) wanted[cause] = true;
  if (any_present && !seen.all_causes && seen.only.empty()) wanted = candidates;
  ASSIGN_OR_RETURN(Belief belief, Posteriors(seen, wanted));
  // The chance that any candidate is present is at most this.
  double faults = 0;
  for (const Chance& chance : belief.chances) faults += candidates[chance.cause] ? chance.probability : 0;
  belief.healthy = !any_present;
  belief.fits = !any_present || faults >= 0.5;
  return belief;
}

// The information that a sign brings about each cause, summed.
std::vector<Check> NoisyOrReasoner::Checks(const Observation& seen, const Belief& belief) const {
  std::vector<char> wanted(graph_.nodes());
  for (const Chance& chance : belief.chances) wanted[chance.cause] = true;
  std::vector<Check> checks;
  Observation more = seen;
  for (const auto& [check, present] : PromisingSigns(graph_, seen, belief.chances)) {
    double bits = 0;
    for (const int value : {0, 1}) {
      more.signs[check.sign] = value;
      const absl::StatusOr<Belief> after = Posteriors(more, wanted);
      for (size_t i = 0; after.ok() && i < after->chances.size(); ++i) {
        bits += (value == 1 ? present : 1 - present) *
                BinaryDivergence(after->chances[i].probability, belief.chances[i].probability);
      }
    }
    more.signs[check.sign] = NAN;
    checks.push_back({check.sign, bits});
  }
  return checks;
}

}  // namespace tundish::diagnosis
