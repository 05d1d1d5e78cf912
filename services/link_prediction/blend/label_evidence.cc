#include "services/link_prediction/blend/label_evidence.h"

#include <cmath>

#include "services/link_prediction/blend/walks.h"

namespace tundish::link_prediction::blend {
namespace {

constexpr size_t kMostAnswers = 24, kMostBorrowed = 24, kMostPeers = 200;

// How much some entities are called like one other.
struct Resemblance {
  void Add(float cosine, bool same_end) {
    ++count;
    most = std::max(most, cosine);
    sum += cosine;
    same_ends += same_end;
  }

  float* Describe(float* features) const {
    return std::ranges::copy(std::array{most, sum / (count + 1), std::log1p(sum), same_ends / (count + 1)},
                             features)
        .out;
  }

  float count = 0, most = 0, sum = 0, same_ends = 0;
};

template <typename T>
std::span<const T> First(std::span<const T> all, size_t count) {
  return all.first(std::min(count, all.size()));
}

}  // namespace

learning::Matrix LabelEvidence(const rules::FactIndex& facts, const LabelIndex& labels,
                               const links::Query& query, std::vector<Weighted> borrowed,
                               std::span<const int32_t> candidates) {
  const int32_t given = query.entity;
  const rules::Step step = query.directed_relation();
  std::vector<int32_t> given_and_answers = {given};
  std::ranges::copy(First(facts.Follow(given, step), kMostAnswers), std::back_inserter(given_and_answers));
  const std::vector<float> like_given = labels.LikenessTo(given);
  KeepHeaviest(borrowed, kMostBorrowed);
  const std::vector<float> like_borrowed = labels.MeanLikeness(candidates, borrowed);

  learning::Matrix features(candidates.size(), kLabelFeatures);
  for (size_t row = 0; row < candidates.size(); ++row) {
    const int32_t candidate = candidates[row];
    const std::vector<LabelIndex::Overlap> overlaps = labels.Compare(given_and_answers, candidate);
    Resemblance to_answers, of_peers;
    for (size_t i = 1; i < overlaps.size(); ++i)
      to_answers.Add(overlaps[i].cosine,
                     labels.Share(LabelIndex::kLastWord, given_and_answers[i], candidate));
    // Those whose answer it is.
    for (const int32_t peer : First(facts.Follow(candidate, rules::Inverse(step)), kMostPeers))
      of_peers.Add(like_given[peer], labels.Share(LabelIndex::kLastWord, peer, given));
    // Whether those that are called like it tend to be answers, or to have them.
    float weight = 0.1, answering = 0, asking = 0;
    for (const auto& [other, cosine] : labels.Nearest(candidate)) {
      weight += cosine * cosine;
      answering += facts.Follow(other, rules::Inverse(step)).empty() ? 0 : cosine * cosine;
      asking += facts.Follow(other, step).empty() ? 0 : cosine * cosine;
    }
    const LabelIndex::Overlap& overlap = overlaps[0];
    const std::array<float, kLabelFeatures - 8> others = {overlap.cosine,
                                                          overlap.of_first,
                                                          overlap.of_second,
                                                          overlap.of_first > 0.99F ? 1.0F : 0.0F,
                                                          overlap.of_second > 0.99F ? 1.0F : 0.0F,
                                                          std::log1pf(labels.Length(candidate)),
                                                          std::log1pf(labels.Length(given)),
                                                          std::log1p(30 * like_borrowed[row]),
                                                          answering / weight,
                                                          asking / weight,
                                                          std::log(weight)};
    std::ranges::copy(others, of_peers.Describe(to_answers.Describe(&features(row, 0))));
  }
  return features;
}

}  // namespace tundish::link_prediction::blend
