#include "services/graph/text/model/text_model.h"

#include "common/base/status.h"
#include "common/base/stored_format.h"
#include "services/graph/text/model/segmenter.h"

namespace tundish::graph {
namespace {

constexpr uint32_t kFormatVersion = 1;
// Tokens between two entities that may be related.
constexpr int kFarthest = 15;
// Calling a thing at a little under a half gives the best F1.
constexpr float kLeastProbability = 0.4F;

// The likeliest class but 0, if it is likely enough.
std::optional<std::pair<int, float>> Called(const std::vector<float>& probabilities) {
  const auto best = std::max_element(probabilities.begin() + 1, probabilities.end());
  if (best == probabilities.end() || *best < kLeastProbability) return std::nullopt;
  return std::pair(best - probabilities.begin(), *best);
}

}  // namespace

std::vector<Span> TextModel::Within(const Span& outer) {
  std::vector<Span> spans;
  for (int start = outer.start; start < outer.end; ++start) {
    for (int end = start + 1; end <= outer.end; ++end) {
      if (end - start < outer.size()) spans.push_back({start, end});
    }
  }
  return spans;
}

std::vector<std::pair<int, int>> TextModel::Pairs(const std::vector<Span>& entities) {
  std::vector<std::pair<int, int>> pairs;
  for (int head = 0; head < entities.size(); ++head) {
    for (int tail = 0; tail < entities.size(); ++tail) {
      const int gap =
          std::max(entities[head].start - entities[tail].end, entities[tail].start - entities[head].end);
      if (head != tail && gap <= kFarthest) pairs.emplace_back(head, tail);
    }
  }
  return pairs;
}

Annotation TextModel::Annotate(std::span<const std::string> tokens) const {
  const TextView text(tokens, lexicon_);
  std::vector<Linear::Rows> steps(segments_.classes());
  for (int type = 0; type < segments_.classes(); ++type)
    steps[type] = segments_.Find({TextView::AfterType(type)});
  const SegmentRows rows =
      RowsOfSegments(text, longest_, [&](const Features& features) { return segments_.Find(features); });
  Annotation found;
  for (const Span& outer : Lattice(segments_, steps, rows).Best()) {
    found.entities.push_back(outer);
    for (const Span& inner : Within(outer)) {
      if (const auto called = Called(nested_.Probabilities(text.OfNested(outer, inner))))
        found.entities.push_back({inner.start, inner.end, called->first, called->second * outer.probability});
    }
  }
  for (const auto [head, tail] : Pairs(found.entities)) {
    const auto called = Called(relations_.Probabilities(text.OfPair(found.entities, head, tail)));
    if (!called) continue;
    const float ends = std::min(found.entities[head].probability, found.entities[tail].probability);
    found.relations.push_back({head, tail, called->first, called->second * ends});
  }
  return found;
}

Annotation TextModel::Remembered(std::span<const std::string> tokens) const {
  const TextView text(tokens, lexicon_);
  Annotation found;
  for (int start = 0; start < text.size(); ++start) {
    for (int end = start + 1; end <= std::min(text.size(), start + longest_); ++end) {
      if (const int type = text.RememberedType(start, end)) found.entities.push_back({start, end, type});
    }
  }
  return found;
}

std::string TextModel::Save() const {
  stored::TextModel stored;
  stored.set_format_version(kFormatVersion);
  stored.mutable_entity_types()->Assign(labels_.entities.begin(), labels_.entities.end());
  stored.mutable_relation_types()->Assign(labels_.relations.begin(), labels_.relations.end());
  stored.set_type_depth(labels_.depth);
  stored.set_longest_entity(longest_);
  for (const auto& [key, summary] : std::map(lexicon_.begin(), lexicon_.end())) {
    stored.add_lexicon_keys(key);
    stored.add_lexicon_summaries(summary);
  }
  segments_.Save(*stored.mutable_segments());
  nested_.Save(*stored.mutable_nested());
  relations_.Save(*stored.mutable_relations());
  return stored.SerializeAsString();
}

absl::StatusOr<TextModel> TextModel::Load(std::string_view bytes) {
  ASSIGN_OR_RETURN(const auto stored, ParseStored<stored::TextModel>(bytes, kFormatVersion));
  if (stored.lexicon_keys_size() != stored.lexicon_summaries_size())
    return absl::DataLossError("the text model is damaged");
  TextModel model;
  model.labels_ = {{stored.entity_types().begin(), stored.entity_types().end()},
                   {stored.relation_types().begin(), stored.relation_types().end()},
                   static_cast<int>(stored.type_depth())};
  model.longest_ = std::max<int>(1, stored.longest_entity());
  for (int i = 0; i < stored.lexicon_keys_size(); ++i)
    model.lexicon_[stored.lexicon_keys(i)] = stored.lexicon_summaries(i);
  ASSIGN_OR_RETURN(model.segments_, Linear::Load(stored.segments(), 1 + stored.entity_types_size()));
  ASSIGN_OR_RETURN(model.nested_, Linear::Load(stored.nested(), 1 + stored.entity_types_size()));
  ASSIGN_OR_RETURN(model.relations_, Linear::Load(stored.relations(), 1 + stored.relation_types_size()));
  return model;
}

}  // namespace tundish::graph
