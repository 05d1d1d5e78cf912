// What the rules say of each candidate of one query.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "common/rules/grounding.h"

namespace tundish::rules {

// The rules of one kind that reach a candidate. Their confidences are not summed, since many repeat one
// another.
struct Votes {
  void Add(float confidence) {
    ++count;
    sum += confidence;
    if (confidence <= best[2]) return;
    best[2] = std::min(confidence, best[1]);
    best[1] = std::max(best[1], std::min(confidence, best[0]));
    best[0] = std::max(best[0], confidence);
  }

  // Four features, which are 0 without votes.
  float* Describe(float* features) const;

  std::array<float, 3> best = {};
  float sum = 0;
  int32_t count = 0;
};

// How much of a chain's weight a candidate gets.
inline float PathFactor(float paths) { return paths == 1 ? 1 : 1 + 0.5F * std::log(paths); }

struct Evidence {
  int32_t entity = 0;
  Votes chains;
  // Each chain spreads its reliability over its paths: the sum of that, and the most from one chain.
  float share = 0, best_share = 0;
  // The chains' own weights, by their path factors.
  float weighted = 0;
  // Rules that name the candidate, and rules that name the query's entity.
  Votes naming_it, naming_given;
};

// The candidates of the query in hand. For one thread at a time.
class Candidates {
 public:
  // Forgets the last query.
  void Reset(int entities);

  Evidence& Of(int32_t entity) {
    int32_t& place = places_[entity];
    if (place < 0) {
      place = all_.size();
      all_.push_back({entity});
    }
    return all_[place];
  }
  // -1 if nothing has reached it.
  int PlaceOf(int32_t entity) const { return places_[entity]; }
  std::span<const Evidence> all() const { return all_; }

  void AddChain(std::span<const Reached> reached, float confidence, float reliability, float weight);

 private:
  std::vector<int32_t> places_;
  std::vector<Evidence> all_;
};

using ChainFeatures = std::array<float, kChainFeatures>;

// `answered` is how often the candidate answers the query's step, and `degree` how many facts it has.
ChainFeatures ChainEvidence(const Evidence& evidence, int answered, int degree);

// What the chains and the candidate's own facts make of it: a logit among the query's candidates.
inline float ChainScore(const StepRules& rules, const ChainFeatures& features, float weighted) {
  for (int i = 0; i < kChainFeatures; ++i) weighted += rules.weights[i] * features[i];
  return weighted;
}

// Leaves in `places` the `count` with the highest scores, in any order. Ties go to the earlier.
void KeepBest(std::vector<int32_t>& places, std::span<const float> scores, size_t count);

}  // namespace tundish::rules
