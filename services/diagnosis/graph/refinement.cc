#include "services/diagnosis/graph/refinement.h"

#include <algorithm>
#include <random>

#include "common/base/status.h"
#include "common/learning/splits.h"
#include "services/diagnosis/graph/noisy_or.h"
#include "services/diagnosis/hidden_sign_scores.h"

namespace tundish::diagnosis {
namespace {

constexpr int kRounds = 4;
constexpr int kFolds = 3;
constexpr int kMostJudgedInAFold = 200;
// The cases that a link's given strength counts as, and a node's given leak.
constexpr double kLinkCases = 4, kLeakCases = 40;

// How often something could have brought a node about, and how often it did.
struct Tally {
  double chances = 0, successes = 0;

  double Estimate(double given, double weight) const {
    return std::clamp((successes + weight * given) / (chances + weight), 1e-9, 0.999);
  }
};

Observation WithCauses(const FaultGraph& graph, const GraphCase& past) {
  Observation seen{.signs = past.signs, .all_causes = true};
  std::vector<char> above(graph.nodes());
  for (const int cause : past.causes) above[cause] = true;
  std::vector<char> below = above;
  graph.MarkAncestors(above);
  graph.MarkDescendants(below);
  for (int cause = 0; cause < graph.causes(); ++cause) {
    if (!above[cause] && !below[cause] && std::isnan(seen.signs[cause])) seen.signs[cause] = 0;
  }
  for (const int cause : past.causes) seen.signs[cause] = 1;
  return seen;
}

// `present` has each node's probability, or NaN. A node's last tally is its leak's.
void Count(const FaultGraph& graph, const std::vector<float>& present,
           std::vector<std::vector<Tally>>& tallies) {
  for (int node = 0; node < graph.nodes(); ++node) {
    if (std::isnan(present[node])) continue;
    const std::span<const FaultGraph::Link> parents = graph.Parents(node);
    double absent = 1 - graph.Leak(node);
    for (const auto& [parent, strength] : parents) absent *= 1 - present[parent] * strength;
    for (size_t i = 0; i <= parents.size(); ++i) {
      const bool is_leak = i == parents.size();
      const double chance = is_leak ? 1 : present[parents[i].other];
      const double acts = chance * (is_leak ? graph.Leak(node) : parents[i].strength);
      tallies[node][i].chances += chance;
      tallies[node][i].successes += std::min(chance, present[node] * acts / (1 - absent));
    }
  }
}

}  // namespace

absl::StatusOr<stored::FaultGraph> Refine(const stored::FaultGraph& given, std::span<const GraphCase> cases) {
  stored::FaultGraph refined = given;
  for (int round = 0; round < kRounds; ++round) {
    ASSIGN_OR_RETURN(FaultGraph loaded, FaultGraph::Load(refined));
    const NoisyOrReasoner reasoner(std::move(loaded));
    std::vector<std::vector<Tally>> tallies;
    for (const stored::Node& node : given.nodes()) tallies.emplace_back(node.parents_size() + 1);
    for (const GraphCase& past : cases) {
      Observation seen = WithCauses(reasoner.graph(), past);
      ASSIGN_OR_RETURN(const Belief belief, reasoner.Infer(seen));
      for (const Chance& chance : belief.chances) seen.signs[chance.cause] = chance.probability;
      Count(reasoner.graph(), seen.signs, tallies);
    }
    for (int node = 0; node < given.nodes_size(); ++node) {
      const stored::Node& was = given.nodes(node);
      stored::Node& now = *refined.mutable_nodes(node);
      now.set_leak(tallies[node].back().Estimate(was.leak(), kLeakCases));
      for (int i = 0; i < was.parents_size(); ++i)
        now.set_strengths(i, tallies[node][i].Estimate(was.strengths(i), kLinkCases));
    }
  }
  return refined;
}

absl::StatusOr<std::vector<v1::HiddenSignScores>> CrossValidate(const stored::FaultGraph& given,
                                                                std::span<const GraphCase> cases,
                                                                uint32_t seed) {
  std::vector<int> groups;
  std::ranges::transform(cases, std::back_inserter(groups), &GraphCase::group);
  const std::vector<int> folds = cases.empty() ? groups : learning::GroupFolds(groups, kFolds, seed);
  std::array<HiddenSignTally, kHiddenShares.size()> tallies;
  std::mt19937 random(seed);
  for (int fold = 0; fold < kFolds; ++fold) {
    learning::Split split = learning::HoldOut(folds, fold);
    std::erase_if(split.held_out, [&](int i) { return cases[i].causes.empty(); });
    ASSIGN_OR_RETURN(const stored::FaultGraph refined, Refine(given, learning::Take(cases, split.train)));
    ASSIGN_OR_RETURN(FaultGraph graph, FaultGraph::Load(refined));
    const NoisyOrReasoner reasoner(std::move(graph));
    for (const int i : learning::SampleOf(split.held_out, kMostJudgedInAFold, seed)) {
      for (size_t share = 0; share < kHiddenShares.size(); ++share) {
        Observation seen{cases[i].signs};
        for (float& sign : seen.signs)
          sign = std::bernoulli_distribution(kHiddenShares[share])(random) ? NAN : sign;
        ASSIGN_OR_RETURN(const Belief belief, reasoner.Infer(seen));
        std::vector<double> probabilities = belief.ByCause(given.causes());
        // Its other causes are right too.
        for (const int other : cases[i].causes) probabilities[other] *= other == cases[i].causes[0] ? 1 : 0;
        tallies[share].Add(probabilities, cases[i].causes[0]);
      }
    }
  }
  std::vector<v1::HiddenSignScores> scores;
  for (size_t share = 0; share < kHiddenShares.size() && tallies[share].cases() >= 10; ++share)
    scores.emplace_back(tallies[share].Scores(kHiddenShares[share])).clear_log_loss();
  return scores;
}

}  // namespace tundish::diagnosis
