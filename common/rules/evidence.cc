#include "common/rules/evidence.h"

#include <Eigen/Core>

namespace tundish::rules {
namespace {

// A logarithm that is 0 at 0, and levels off below `floor`. It is taken of all values at once.
template <int Count>
void Lift(const Eigen::Array<float, Count, 1>& values, const Eigen::Array<float, Count, 1>& floors,
          float* lifted) {
  Eigen::Map<Eigen::Array<float, Count, 1>>{lifted} = (1 + values / floors).log();
}

}  // namespace

float* Votes::Describe(float* features) const {
  const Eigen::Array3f odds = Eigen::Array3f(best.data()) / (1.05F - Eigen::Array3f(best.data()));
  Lift<4>({odds[0], odds[1], odds[2], sum}, {0.002F, 0.002F, 0.002F, 0.01F}, features);
  return features + 4;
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
  float* const next = evidence.chains.Describe(features.data());
  Lift<4>({evidence.share, evidence.best_share, static_cast<float>(answered), static_cast<float>(degree)},
          {2e-4F, 2e-4F, 1, 1}, next);
  features.back() = answered > 0 ? 1 : 0;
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
