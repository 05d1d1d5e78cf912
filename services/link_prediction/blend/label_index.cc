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

LabelIndex::Overlap LabelIndex::Compare(int32_t first, int32_t second) const {
  Overlap overlap;
  const std::vector<Weighted>& others = labels_[second].grams;
  auto other = others.begin();
  for (const auto& [bucket, weight] : labels_[first].grams) {
    while (other != others.end() && other->entity < bucket) ++other;
    if (other == others.end()) break;
    if (other->entity != bucket) continue;
    overlap.cosine += weight * other->weight;
    overlap.of_first += weight * weight;
    overlap.of_second += other->weight * other->weight;
  }
  return overlap;
}

std::vector<float> LabelIndex::LikenessTo(std::span<const Weighted> entities) const {
  std::vector<Weighted> grams;
  float total = 0;
  for (const auto& [entity, share] : entities) {
    total += share;
    for (const auto& [bucket, weight] : labels_[entity].grams) grams.push_back({bucket, share * weight});
  }
  std::ranges::stable_sort(grams, {}, &Weighted::entity);
  std::vector<float> likeness(indexed_);
  for (size_t i = 0; i < grams.size();) {
    const int32_t bucket = grams[i].entity;
    float sum = 0;
    for (; i < grams.size() && grams[i].entity == bucket; ++i) sum += grams[i].weight / total;
    for (const auto& [holder, weight] : postings_[bucket]) likeness[holder] += sum * weight;
  }
  return likeness;
}

std::span<const Weighted> LabelIndex::Nearest(int32_t entity) const {
  const Label& label = labels_[entity];
  std::call_once(label.searched, [&] {
    const Weighted own = {entity, 1};
    const std::vector<float> likeness = LikenessTo({&own, 1});
    for (const int32_t other : links::Best(likeness, kNearest, [&](int32_t one) {
           return one != entity && likeness[one] > kLeastCosine / 2;
         })) {
      if (const float cosine = Compare(entity, other).cosine; cosine > kLeastCosine)
        label.nearest.push_back({other, cosine});
    }
    std::ranges::stable_sort(label.nearest, std::greater(), &Weighted::weight);
  });
  return label.nearest;
}

}  // namespace tundish::link_prediction::blend
