// Finds entities and relations in a text, in three steps: its outermost entities, the entities within those,
// and the relation of each pair. It needs no pretrained weights.
#pragma once

#include "services/graph/text/model/features.h"

namespace tundish::graph {

// Immutable, so safe to share between threads.
class TextModel {
 public:
  // `progress` gets a share from 0 to 1.
  static absl::StatusOr<TextModel> Train(std::span<const Example> examples, Labels labels, uint32_t seed,
                                         absl::FunctionRef<void(double)> progress);
  static absl::StatusOr<TextModel> Load(std::string_view bytes);
  std::string Save() const;

  const Labels& labels() const { return labels_; }

  Annotation Annotate(std::span<const std::string> tokens) const;
  // The trivial way: every phrase that the examples mostly annotate, and no relation.
  Annotation Remembered(std::span<const std::string> tokens) const;

 private:
  friend class Trainer;
  TextModel() = default;

  // The spans within `outer` that may be entities too.
  static std::vector<Span> Within(const Span& outer);
  // The places of the heads and tails that are near enough to be related.
  static std::vector<std::pair<int, int>> Pairs(const std::vector<Span>& entities);

  Labels labels_;
  int longest_ = 1;
  Lexicon lexicon_;
  Linear segments_, nested_, relations_;
};

}  // namespace tundish::graph
