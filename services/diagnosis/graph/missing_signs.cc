#include "services/diagnosis/graph/missing_signs.h"

#include <algorithm>
#include <random>

#include "common/base/status.h"
#include "services/diagnosis/hidden_sign_scores.h"

namespace tundish::diagnosis {
namespace {

constexpr int kMostCases = 400;
constexpr int kMostRemoved = 12;

struct TestCase {
  int cause = 0;
  std::vector<int> present;
};

double Combinations(int of, int chosen) {
  double count = 1;
  for (int i = 0; i < chosen; ++i) count = count * (of - i) / (i + 1);
  return count;
}

std::vector<TestCase> CasesWithout(int removed, const std::vector<std::vector<int>>& signs_of,
                                   std::mt19937& random) {
  std::vector<double> counts;
  double total = 0;
  for (const std::vector<int>& signs : signs_of)
    total += counts.emplace_back(removed < signs.size() ? Combinations(signs.size(), removed) : 0);
  std::vector<TestCase> cases;
  if (total > kMostCases) {
    std::discrete_distribution<int> draw(counts.begin(), counts.end());
    while (cases.size() < kMostCases) {
      TestCase& drawn = cases.emplace_back(TestCase{draw(random)});
      const std::vector<int>& signs = signs_of[drawn.cause];
      std::ranges::sample(signs, std::back_inserter(drawn.present), signs.size() - removed, random);
    }
    return cases;
  }
  for (int cause = 0; cause < signs_of.size(); ++cause) {
    if (counts[cause] == 0) continue;
    std::vector<char> kept(signs_of[cause].size(), true);
    std::fill_n(kept.begin(), removed, false);
    do {
      TestCase& listed = cases.emplace_back(TestCase{cause});
      for (size_t i = 0; i < kept.size(); ++i) {
        if (kept[i]) listed.present.push_back(signs_of[cause][i]);
      }
    } while (std::ranges::next_permutation(kept).found);
  }
  return cases;
}

// For each cause, the length of its rule if that fires, else 0.
std::vector<double> ByRules(const FaultGraph& graph, const std::vector<std::vector<int>>& signs_of,
                            const std::vector<int>& present) {
  std::vector<double> matched(graph.causes());
  for (const int sign : present) {
    for (const FaultGraph::Link& parent : graph.Parents(sign)) ++matched[parent.other];
  }
  for (int cause = 0; cause < graph.causes(); ++cause)
    matched[cause] *= matched[cause] == signs_of[cause].size() ? 1 : 0;
  return matched;
}

}  // namespace

absl::StatusOr<std::vector<v1::MissingSignScores>> TestMissingSigns(const NoisyOrReasoner& reasoner,
                                                                    uint32_t seed) {
  const FaultGraph& graph = reasoner.graph();
  std::vector<std::vector<int>> signs_of(graph.causes());
  for (int sign = graph.causes(); sign < graph.nodes(); ++sign) {
    for (const FaultGraph::Link& parent : graph.Parents(sign)) signs_of[parent.other].push_back(sign);
  }
  std::mt19937 random(seed);
  std::vector<v1::MissingSignScores> levels;
  for (int removed = 0; removed <= kMostRemoved; ++removed) {
    const std::vector<TestCase> cases = CasesWithout(removed, signs_of, random);
    if (cases.empty()) break;
    HiddenSignTally network, rules;
    for (const auto& [cause, present] : cases) {
      Observation seen{.signs = std::vector<float>(graph.nodes(), NAN)};
      for (const int sign : present) seen.signs[sign] = 1;
      ASSIGN_OR_RETURN(const Belief belief, reasoner.Infer(seen));
      network.Add(belief.ByCause(graph.causes()), cause);
      rules.Add(ByRules(graph, signs_of, present), cause);
    }
    v1::MissingSignScores& scores = levels.emplace_back();
    scores.set_removed(removed);
    scores.set_cases(cases.size());
    scores.set_top_1(network.Scores(0).top_1());
    scores.set_top_3(network.Scores(0).top_3());
    scores.set_rule_top_1(rules.Scores(0).top_1());
  }
  return levels;
}

}  // namespace tundish::diagnosis
