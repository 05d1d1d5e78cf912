#include "common/rules/mining/chain_weights.h"

#include <numeric>

#include "common/learning/statistics.h"
#include "common/rules/evidence.h"

namespace tundish::rules {
namespace {

// The candidates that a question keeps: the likeliest under the first weights.
constexpr size_t kRivals = 50;
constexpr int kEpochs = 3;
constexpr float kChainRate = 0.5, kFeatureRate = 0.1;
// It bounds the memory of a thread.
constexpr size_t kMostFirings = 16'000'000;

// A chain reaching a candidate.
struct Firing {
  int32_t chain;
  float factor;
};

struct Example {
  // The answer is the first.
  std::vector<ChainFeatures> features;
  // Each candidate's are from its start to the next one's.
  std::vector<Firing> firings;
  std::vector<int32_t> starts;

  std::span<const Firing> FiringsOf(size_t candidate) const {
    return {firings.data() + starts[candidate], firings.data() + starts[candidate + 1]};
  }
};

class ExampleMaker {
 public:
  ExampleMaker(const FactIndex& facts, Step step, const StepRules& rules)
      : facts_(facts), step_(step), rules_(rules), tree_(rules.chains), examiner_(facts, step) {}

  // Nothing unless the answer is among the likeliest, and has a rival.
  std::optional<Example> Make(Question question) {
    Gather(question);
    const int answer = candidates_.PlaceOf(question.answer);
    if (answer < 0) return std::nullopt;
    const std::span<const Evidence> all = candidates_.all();
    std::vector<ChainFeatures> features(all.size());
    std::vector<float> scores(all.size());
    std::vector<int32_t> kept;
    for (int32_t place = 0; place < all.size(); ++place) {
      const int32_t entity = all[place].entity;
      const int hidden = place == answer ? 1 : 0;
      if (place != answer && facts_.Has(question.given, step_, entity)) continue;
      features[place] = ChainEvidence(all[place], facts_.Follow(entity, Inverse(step_)).size() - hidden,
                                      facts_.Degree(entity) - hidden);
      scores[place] = ChainScore(rules_, features[place], 0);
      kept.push_back(place);
    }
    // An answer that was put on the list though it scores low would teach that low scores are good.
    KeepBest(kept, scores, kRivals);
    std::ranges::sort(kept, {}, [&](int32_t place) { return place == answer ? -1 : place; });
    if (kept.size() < 2 || kept[0] != answer) return std::nullopt;

    Example example{.starts = {0}};
    std::vector<int32_t> next(all.size(), -1);
    for (const int32_t place : kept) {
      example.features.push_back(features[place]);
      next[place] = example.starts.back();
      example.starts.push_back(example.starts.back() + all[place].chains.count);
    }
    example.firings.resize(example.starts.back());
    for (const auto& [chain, one] : reached_) {
      if (int32_t& at = next[candidates_.PlaceOf(one.entity)]; at >= 0)
        example.firings[at++] = {chain, PathFactor(one.paths)};
    }
    return example;
  }

 private:
  // A chain's record counts without this question, as it will for a new one.
  void Gather(Question question) {
    candidates_.Reset(facts_.entities());
    reached_.clear();
    examiner_.Ask(tree_, question, [&](int chain, std::span<const Reached> reached, const ChainRecord& own) {
      const ChainRecord& all = rules_.chains[chain].record;
      const ChainRecord others = {std::max(0, all.fired - own.fired), std::max(0, all.hits - own.hits),
                                  std::max(0.0F, all.errors - own.errors)};
      // It would not have been kept.
      if (others.hits < kLeastHits) return;
      candidates_.AddChain(reached, others.Confidence(), others.Reliability(), 0);
      for (const Reached& one : reached) reached_.emplace_back(chain, one);
    });
  }

  const FactIndex& facts_;
  const Step step_;
  const StepRules& rules_;
  const ChainTree tree_;
  Examiner examiner_;
  Candidates candidates_;
  std::vector<std::pair<int32_t, Reached>> reached_;
};

// Adagrad, a question at a time. Its few small steps keep rare chains near 0.
class Descent {
 public:
  explicit Descent(StepRules& rules)
      : rules_(rules), weights_(rules.chains.size()), gradient_(weights_), squares_(weights_.size(), 1) {
    feature_squares_.fill(10);
  }

  void Learn(const Example& example) {
    Eigen::ArrayXf shares(example.features.size());
    for (int c = 0; c < shares.size(); ++c) {
      float weighted = 0;
      for (const auto& [chain, factor] : example.FiringsOf(c)) weighted += weights_[chain] * factor;
      shares[c] = ChainScore(rules_, example.features[c], weighted);
    }
    shares = (shares - learning::LogSumExp(shares)).exp();
    shares[0] -= 1;
    ChainFeatures feature_gradient = {};
    for (int c = 0; c < shares.size(); ++c) {
      if (std::abs(shares[c]) < 1e-4F) continue;
      for (int i = 0; i < kChainFeatures; ++i) feature_gradient[i] += shares[c] * example.features[c][i];
      for (const auto& [chain, factor] : example.FiringsOf(c)) gradient_[chain] += shares[c] * factor;
    }
    for (int i = 0; i < kChainFeatures; ++i) {
      feature_squares_[i] += feature_gradient[i] * feature_gradient[i];
      rules_.weights[i] -= kFeatureRate * feature_gradient[i] / std::sqrt(feature_squares_[i]);
    }
    Eigen::Map<Eigen::ArrayXf> weights(weights_.data(), weights_.size()),
        gradient(gradient_.data(), weights_.size()), squares(squares_.data(), weights_.size());
    squares += gradient.square();
    // Hundreds of chains that fire together would each take the whole step.
    const float reach = (gradient.square() / squares.sqrt()).sum() / std::max(shares[0] * shares[0], 1e-6F);
    weights -= kChainRate / (reach + 5) * gradient / squares.sqrt();
    gradient.setZero();
  }

  const std::vector<float>& weights() const { return weights_; }

 private:
  StepRules& rules_;
  std::vector<float> weights_, gradient_, squares_;
  ChainFeatures feature_squares_;
};

}  // namespace

void FitWeights(const FactIndex& facts, Step step, std::span<const Question> questions, StepRules& rules) {
  rules.weights = StepRules().weights;
  std::vector<Example> examples;
  ExampleMaker maker(facts, step, rules);
  size_t firings = 0;
  for (size_t i = 0; i < rules.asked && firings < kMostFirings; ++i) {
    if (std::optional<Example> example = maker.Make(questions[i]))
      firings += examples.emplace_back(*std::move(example)).firings.size();
  }
  Descent descent(rules);
  for (int epoch = 0; epoch < kEpochs; ++epoch) {
    for (const Example& example : examples) descent.Learn(example);
  }

  std::vector<float> contributions(rules.chains.size());
  for (const Example& example : examples) {
    for (size_t c = 0; c < example.features.size(); ++c) {
      const float side = c == 0 ? 1 : -1.0F / (example.features.size() - 1);
      for (const auto& [chain, factor] : example.FiringsOf(c)) contributions[chain] += side * factor;
    }
  }
  for (size_t i = 0; i < rules.chains.size(); ++i) {
    Chain& chain = rules.chains[i];
    chain.weight = descent.weights()[i];
    chain.contribution =
        std::max(0.0F, contributions[i]) * std::max(0.0F, chain.weight + chain.record.Confidence());
  }
}

}  // namespace tundish::rules
