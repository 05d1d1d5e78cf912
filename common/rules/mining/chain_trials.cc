#include "common/rules/mining/chain_trials.h"

#include <cmath>

namespace tundish::rules {
namespace {

constexpr float kLeastConfidence = 0.002;
constexpr size_t kMostChains = 1'000;
// In edges.
constexpr double kMostWorkAQuery = 20'000, kMostWorkAHit = 20'000;
constexpr int kFirstQuestions = 16, kLeastQuestions = 100;

// It has reached so much that is wrong, or cost so much for so little, that more questions would not save it.
bool IsHopeless(const ChainRecord& record) {
  return record.hits + 1 < kLeastConfidence * record.errors ||
         record.work > kMostWorkAHit * (record.hits + 1);
}

}  // namespace

void TryChains(const FactIndex& facts, Step step, std::span<const Question> questions,
               std::span<const Body> bodies, double most_edges, bool keep_all, StepRules& rules) {
  if (bodies.empty()) return;
  std::vector<Chain> chains;
  for (const Body& body : bodies) chains.push_back({body});
  const bool is_first = rules.asked == 0;
  if (!is_first) questions = questions.first(rules.asked);
  Examiner examiner(facts, step);
  ChainTree tree(chains);
  double edges = 0;
  size_t asked = 0;
  for (size_t review = kFirstQuestions; asked < questions.size(); ++asked) {
    if (is_first && asked >= kLeastQuestions && edges > most_edges) break;
    if (asked == review && !keep_all) {
      std::erase_if(chains, [](const Chain& chain) { return IsHopeless(chain.record); });
      tree = ChainTree(chains);
      review *= 2;
    }
    edges += examiner.Ask(tree, questions[asked], [&](int chain, auto, const ChainRecord& outcome) {
      ChainRecord& record = chains[chain].record;
      record = {record.fired + outcome.fired, record.hits + outcome.hits, record.errors + outcome.errors,
                record.work + outcome.work};
    });
  }
  rules.asked = asked;
  for (Chain& chain : chains) {
    if (keep_all || (chain.record.hits >= kLeastHits && chain.record.Confidence() >= kLeastConfidence))
      rules.chains.push_back(std::move(chain));
  }
}

void KeepUseful(StepRules& rules) {
  // A chain that is cheaper than its even share of the work gains little from being cheaper still.
  const auto worth = [&](const Chain& chain) {
    const ChainRecord& record = chain.record;
    return std::sqrt(record.hits) * record.Confidence() /
           std::sqrt(record.work / rules.asked + kMostWorkAQuery / kMostChains);
  };
  std::ranges::stable_sort(rules.chains, std::greater(), worth);
  double work = 0;
  size_t kept = 0;
  while (kept < std::min(rules.chains.size(), kMostChains) && work < kMostWorkAQuery * rules.asked)
    work += rules.chains[kept++].record.work;
  rules.chains.resize(kept);
}

}  // namespace tundish::rules
