#include "common/rules/evidence.h"

namespace tundish::rules {
namespace {

// A logarithm that is 0 at 0, and levels off below `floor`.
float Lifted(float value, float floor) { return value == 0 ? 0 : std::log(1 + value / floor); }

}  // namespace

float* Votes::Describe(float* features) const {
  for (const float confidence : best) *features++ = Lifted(confidence / (1.05F - confidence), 0.002F);
  *features++ = Lifted(sum, 0.01F);
  return features;
}

void Candidates::Reset(int entities) {
  for (const Evidence& evidence : all_) places_[evidence.entity] = -1;
  all_.clear();
  if (places_.size() < entities) places_.resize(entities, -1);
}

void Candidates::AddChain(std::span<const Reached> reached, float confidence, float reliability,
                          float weight) {
  float paths = 0;
  for (const Reached& one : reached) paths += one.paths;
  const float a_path = reliability / paths;
  for (const Reached& one : reached) {
    Evidence& evidence = Of(one.entity);
    evidence.chains.Add(confidence);
    evidence.share += a_path * one.paths;
    evidence.best_share = std::max(evidence.best_share, a_path * one.paths);
    if (weight != 0) evidence.weighted += weight * PathFactor(one.paths);
  }
}

ChainFeatures ChainEvidence(const Evidence& evidence, int answered, int degree) {
  ChainFeatures features;
  float* next = evidence.chains.Describe(features.data());
  *next++ = Lifted(evidence.share, 2e-4F);
  *next++ = Lifted(evidence.best_share, 2e-4F);
  *next++ = Lifted(answered, 1);
  *next++ = answered > 0 ? 1 : 0;
  *next = Lifted(degree, 1);
  return features;
}

void KeepBest(std::vector<int32_t>& places, std::span<const float> scores, size_t count) {
  if (places.size() <= count) return;
  std::ranges::nth_element(places, places.begin() + count, [&](int32_t a, int32_t b) {
    return scores[a] != scores[b] ? scores[a] > scores[b] : a < b;
  });
  places.resize(count);
}

}  // namespace tundish::rules
