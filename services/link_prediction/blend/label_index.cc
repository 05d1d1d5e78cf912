#include "services/link_prediction/blend/label_index.h"

#include <absl/container/flat_hash_map.h>

#include <cmath>

#include "common/base/text.h"
#include "common/links/ranking.h"
#include "services/link_prediction/kgtbrn/label_grams.h"

namespace tundish::link_prediction::blend {
namespace {

constexpr size_t kNearest = 20;
constexpr float kLeastCosine = 0.1;
constexpr size_t kLongestPosting = 2'000;

std::array<std::u32string, 2> EndsOf(std::string_view label) {
  const std::u32string text = CodePoints(Folded(label));
  if (text.empty()) return {};
  const size_t first = kgtbrn::IsDense(text.front()) ? 2 : text.find(U' ');
  const size_t last =
      kgtbrn::IsDense(text.back()) ? text.size() - std::min<size_t>(2, text.size()) : text.rfind(U' ') + 1;
  return {text.substr(0, first), text.substr(last)};
}

// All zero between uses. Looking up in it is several times quicker than merging two labels' n-grams.
std::span<float> BucketWeights() {
  thread_local std::vector<float> weights(kgtbrn::kGramBuckets);
  return weights;
}

}  // namespace

LabelIndex::LabelIndex(std::span<const std::string> labels, int indexed)
    : indexed_(indexed), labels_(labels.size()), postings_(kgtbrn::kGramBuckets) {
  std::vector<int> holders(kgtbrn::kGramBuckets);
  absl::flat_hash_map<std::pair<int, std::u32string>, int32_t> words;
  for (int32_t entity = 0; entity < labels.size(); ++entity) {
    for (const int32_t bucket : kgtbrn::GramBuckets(labels[entity])) {
      labels_[entity].grams.push_back({bucket, 0});
      holders[bucket] += entity < indexed;
    }
    for (int end = 0; std::u32string& word : EndsOf(labels[entity])) {
      const int32_t number = words.try_emplace({end, std::move(word)}, words.size()).first->second;
      labels_[entity].words[end++] = number;
      words_.resize(words.size());
      if (entity < indexed) words_[number].push_back(entity);
    }
  }
  for (int32_t entity = 0; entity < labels.size(); ++entity) {
    float squares = 0;
    for (auto& [bucket, weight] : labels_[entity].grams) {
      weight = std::log((indexed + 1.0F) / (holders[bucket] + 1)) + 0.5F;
      squares += weight * weight;
    }
    for (auto& [bucket, weight] : labels_[entity].grams) {
      weight /= std::sqrt(squares);
      if (entity < indexed && holders[bucket] <= kLongestPosting)
        postings_[bucket].push_back({entity, weight});
    }
  }
}

std::vector<LabelIndex::Overlap> LabelIndex::Compare(std::span<const int32_t> firsts, int32_t second) const {
  std::vector<Overlap> overlaps(firsts.size());
  const std::span<float> spread = BucketWeights();
  for (const auto& [bucket, weight] : labels_[second].grams) spread[bucket] = weight;
  std::ranges::transform(firsts, overlaps.begin(), [&](int32_t first) {
    Overlap overlap;
    for (const auto& [bucket, weight] : labels_[first].grams) {
      const float other = spread[bucket];
      overlap.cosine += weight * other;
      overlap.of_first += weight * weight * static_cast<float>(other > 0);
      overlap.of_second += other * other;
    }
    return overlap;
  });
  for (const Weighted& gram : labels_[second].grams) spread[gram.entity] = 0;
  return overlaps;
}

std::vector<float> LabelIndex::LikenessTo(int32_t entity) const {
  std::vector<float> likeness(indexed_);
  for (const auto& [bucket, own] : labels_[entity].grams) {
    for (const auto& [holder, weight] : postings_[bucket]) likeness[holder] += own * weight;
  }
  return likeness;
}

std::vector<float> LabelIndex::MeanLikeness(std::span<const int32_t> entities,
                                            std::span<const Weighted> others) const {
  std::vector<float> likeness(entities.size());
  float total = 0;
  for (const Weighted& other : others) total += other.weight;
  const std::span<float> spread = BucketWeights();
  for (const auto& [other, share] : others) {
    for (const auto& [bucket, weight] : labels_[other].grams)
      spread[bucket] += postings_[bucket].empty() ? 0 : share * weight / total;
  }
  std::ranges::transform(entities, likeness.begin(), [&](int32_t entity) {
    float sum = 0;
    for (const auto& [bucket, weight] : labels_[entity].grams) sum += spread[bucket] * weight;
    return sum;
  });
  for (const Weighted& other : others) {
    for (const Weighted& gram : labels_[other.entity].grams) spread[gram.entity] = 0;
  }
  return likeness;
}

std::span<const Weighted> LabelIndex::Nearest(int32_t entity) const {
  const Label& label = labels_[entity];
  std::call_once(label.searched, [&] {
    const std::vector<float> likeness = LikenessTo(entity);
    const std::vector<int32_t> others = links::Best(
        likeness, kNearest, [&](int32_t one) { return one != entity && likeness[one] > kLeastCosine / 2; });
    const std::vector<Overlap> overlaps = Compare(others, entity);
    for (size_t i = 0; i < others.size(); ++i) {
      if (overlaps[i].cosine > kLeastCosine) label.nearest.push_back({others[i], overlaps[i].cosine});
    }
    std::ranges::stable_sort(label.nearest, std::greater(), &Weighted::weight);
  });
  return label.nearest;
}

}  // namespace tundish::link_prediction::blend
