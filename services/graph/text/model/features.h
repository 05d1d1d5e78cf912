// What a text model sees of a span, and of a pair of spans.
#pragma once

#include "services/graph/text/model/annotation.h"
#include "services/graph/text/model/linear.h"

namespace tundish::graph {

// The entities that no other holds or overlaps from the left, in order.
std::vector<Span> Outermost(std::vector<Span> entities, int longest);

// What some examples say of each word and phrase: its commonest label, how often it has it, and how often it
// occurs. In training it is made from other examples than the one that is looked at, so that the model learns
// how far to trust it, and what to do with a word that it lacks.
using Lexicon = absl::flat_hash_map<uint64_t, uint32_t>;
Lexicon MakeLexicon(std::span<const Example* const> examples, int longest);

// One text. The lexicon must outlive it.
class TextView {
 public:
  TextView(std::span<const std::string> tokens, const Lexicon& lexicon);

  int size() const { return words_.size() - 2 * kMargin; }

  // Of a span as an outermost entity, or as a word that is in none.
  Features OfSegment(int start, int end) const;
  // Of the step to a segment from one of this type.
  static uint64_t AfterType(int type);
  Features OfNested(const Span& outer, const Span& inner) const;
  Features OfPair(const std::vector<Span>& entities, int head, int tail) const;

  // The type that the lexicon's examples mostly give this phrase, or 0.
  int RememberedType(int start, int end) const;

 private:
  friend Lexicon MakeLexicon(std::span<const Example* const> examples, int longest);

  struct Word {
    uint64_t text = 0, stem = 0, shape = 0;
    std::array<uint64_t, 3> endings{};
    uint64_t beginning = 0;
    // From the lexicon: its type, its place in entities, and how it stands to the word before it.
    uint32_t type = 0, place = 0, joint = 0;
  };
  static constexpr int kMargin = 2;

  const Word& At(int token) const { return words_[token + kMargin]; }
  uint64_t Phrase(int start, int end) const;
  uint32_t Summary(uint64_t key) const;

  const Lexicon& lexicon_;
  std::vector<Word> words_;
};

}  // namespace tundish::graph
