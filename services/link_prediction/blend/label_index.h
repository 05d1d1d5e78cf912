// Which entities are called alike.
#pragma once

#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace tundish::link_prediction::blend {

struct Weighted {
  int32_t entity;
  float weight;
};

// Labels as TF-IDF vectors of their character n-grams. Safe to share between threads.
class LabelIndex {
 public:
  enum End { kFirstWord, kLastWord };
  // The n-grams' weights that two labels share: as a cosine, and as a share of each one's own.
  struct Overlap {
    float cosine = 0, of_first = 0, of_second = 0;
  };

  // Only the first `indexed` can be found. The others can look for those.
  LabelIndex(std::span<const std::string> labels, int indexed);

  std::vector<Overlap> Compare(std::span<const int32_t> firsts, int32_t second) const;
  // The most alike, best first, by their cosines. Found on first use.
  std::span<const Weighted> Nearest(int32_t entity) const;
  // Of each indexed entity: its cosine with this one, without the n-grams that thousands of labels have.
  std::vector<float> LikenessTo(int32_t entity) const;
  // Of each of `entities`: the weighted mean of its likeness to `others`.
  std::vector<float> MeanLikeness(std::span<const int32_t> entities, std::span<const Weighted> others) const;

  // Those that start, or end, with the same word as `entity`; in a script without spaces, the same two
  // characters.
  std::span<const int32_t> Sharing(End end, int32_t entity) const {
    return words_[labels_[entity].words[end]];
  }
  bool Share(End end, int32_t first, int32_t second) const {
    return labels_[first].words[end] == labels_[second].words[end];
  }
  int Length(int32_t entity) const { return labels_[entity].grams.size(); }

 private:
  struct Label {
    // By rising bucket, which stands in `entity`. The weights' squares sum to 1.
    std::vector<Weighted> grams;
    std::array<int32_t, 2> words;
    mutable std::once_flag searched;
    mutable std::vector<Weighted> nearest;
  };

  const int indexed_;
  std::vector<Label> labels_;
  // By bucket.
  std::vector<std::vector<Weighted>> postings_;
  std::vector<std::vector<int32_t>> words_;
};

}  // namespace tundish::link_prediction::blend
