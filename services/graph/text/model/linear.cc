#include "services/graph/text/model/linear.h"

#include <algorithm>
#include <cmath>

namespace tundish::graph {
namespace {

// Chosen by cross-validation; the scores change little around them.
constexpr float kRate = 0.1F, kDamping = 0.1F, kDropped = 0.3F;
// Most gradients of a model that has learnt are next to nothing.
constexpr float kNegligible = 1e-4F;

}  // namespace

float Softmax(std::span<float> scores) {
  const float top = std::ranges::max(scores);
  float sum = 0;
  for (float& score : scores) sum += score = std::exp(score - top);
  for (float& score : scores) score /= sum;
  return top + std::log(sum);
}

absl::StatusOr<Linear> Linear::Load(const stored::Weights& stored, int classes) {
  if (stored.classes() != classes || int64_t{stored.features_size()} * classes != stored.values_size())
    return absl::DataLossError("a text model's weights do not fit its types");
  Linear linear(classes);
  for (int place = 0; place < stored.features_size(); ++place)
    linear.places_.emplace(stored.features(place), place);
  linear.values_.assign(stored.values().begin(), stored.values().end());
  return linear;
}

void Linear::Save(stored::Weights& stored) const {
  stored.set_classes(classes_);
  std::vector<uint64_t> features(places_.size());
  for (const auto& [feature, place] : places_) features[place] = feature;
  for (size_t place = 0; place < features.size(); ++place) {
    const std::span<const float> row(&values_[place * classes_], classes_);
    if (std::ranges::all_of(row, [](float value) { return std::abs(value) < 1e-3F; })) continue;
    stored.add_features(features[place]);
    stored.mutable_values()->Add(row.begin(), row.end());
  }
}

Linear::Rows Linear::Find(const Features& features) const {
  Rows rows;
  rows.reserve(features.size());
  for (const uint64_t feature : features) {
    if (const auto found = places_.find(feature); found != places_.end()) rows.push_back(found->second);
  }
  return rows;
}

Linear::Rows Linear::Add(const Features& features) {
  Rows rows;
  rows.reserve(features.size());
  for (const uint64_t feature : features)
    rows.push_back(places_.try_emplace(feature, places_.size()).first->second);
  values_.resize(places_.size() * classes_);
  return rows;
}

void Linear::Score(const Rows& rows, std::span<float> scores) const {
  std::ranges::fill(scores, 0);
  for (const size_t row : rows) {
    for (int c = 0; c < classes_; ++c) scores[c] += values_[row * classes_ + c];
  }
}

std::vector<float> Linear::Probabilities(const Features& features) const {
  std::vector<float> scores(classes_);
  Score(Find(features), scores);
  Softmax(scores);
  return scores;
}

Linear::Rows Learner::Thinned(const Linear::Rows& rows, std::mt19937& random) {
  Linear::Rows kept;
  kept.reserve(rows.size());
  for (const uint32_t row : rows) {
    if (random() >= kDropped * static_cast<float>(std::mt19937::max())) kept.push_back(row);
  }
  return kept;
}

void Learner::Step(const Linear::Rows& rows, std::span<const float> gradient) {
  for (size_t c = 0; c < gradient.size(); ++c) {
    if (std::abs(gradient[c]) < kNegligible) continue;
    for (const size_t row : rows) {
      const size_t at = row * gradient.size() + c;
      squares_[at] += gradient[c] * gradient[c];
      linear_.values_[at] -= kRate * gradient[c] / std::sqrt(kDamping + squares_[at]);
    }
  }
}

void Learner::CountEpoch() {
  ++epochs_;
  for (size_t at = 0; at < sums_.size(); ++at) sums_[at] += linear_.values_[at];
}

void Learner::Finish() {
  // All features are present from now on.
  for (size_t at = 0; at < sums_.size(); ++at) linear_.values_[at] = (1 - kDropped) * sums_[at] / epochs_;
}

}  // namespace tundish::graph
