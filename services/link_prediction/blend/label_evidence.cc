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

LabelEvidence::LabelEvidence(const rules::FactIndex& facts, const LabelIndex& labels,
                             const links::Query& query, std::vector<Weighted> borrowed)
    : facts_(facts),
      labels_(labels),
      given_(query.entity),
      step_(query.directed_relation()),
      answers_(First(facts.Follow(given_, step_), kMostAnswers)) {
  const Weighted own = {given_, 1};
  like_given_ = labels.LikenessTo({&own, 1});
  KeepHeaviest(borrowed, kMostBorrowed);
  like_borrowed_ = labels.LikenessTo(borrowed);
}

void LabelEvidence::Describe(int32_t candidate, float* features) const {
  const LabelIndex::Overlap overlap = labels_.Compare(given_, candidate);
  Resemblance to_answers, of_peers;
  for (const int32_t answer : answers_)
    to_answers.Add(labels_.Compare(answer, candidate).cosine,
                   labels_.Share(LabelIndex::kLastWord, answer, candidate));
  // Those whose answer it is.
  for (const int32_t peer : First(facts_.Follow(candidate, rules::Inverse(step_)), kMostPeers))
    of_peers.Add(like_given_[peer], labels_.Share(LabelIndex::kLastWord, peer, given_));
  // Whether those that are called like it tend to be answers, or to have them.
  float weight = 0.1, answering = 0, asking = 0;
  for (const auto& [other, cosine] : labels_.Nearest(candidate)) {
    weight += cosine * cosine;
    answering += facts_.Follow(other, rules::Inverse(step_)).empty() ? 0 : cosine * cosine;
    asking += facts_.Follow(other, step_).empty() ? 0 : cosine * cosine;
  }
  const std::array<float, kLabelFeatures - 8> others = {overlap.cosine,
                                                        overlap.of_first,
                                                        overlap.of_second,
                                                        overlap.of_first > 0.99F ? 1.0F : 0.0F,
                                                        overlap.of_second > 0.99F ? 1.0F : 0.0F,
                                                        std::log1pf(labels_.Length(candidate)),
                                                        std::log1pf(labels_.Length(given_)),
                                                        std::log1p(30 * like_borrowed_[candidate]),
                                                        answering / weight,
                                                        asking / weight,
                                                        std::log(weight)};
  std::ranges::copy(others, of_peers.Describe(to_answers.Describe(features)));
}

}  // namespace tundish::link_prediction::blend
