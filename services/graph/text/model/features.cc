#include "services/graph/text/model/features.h"

#include <absl/strings/ascii.h>

#include <map>

#include "common/base/text.h"
#include "services/graph/text/tokens.h"

namespace tundish::graph {
namespace {

// Stored models hold these hashes, so they cannot be Abseil's, which differ from run to run. FNV-1a.
constexpr uint64_t Hash(std::string_view text) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const char c : text) hash = (hash ^ static_cast<uint8_t>(c)) * 0x100000001B3;
  return hash;
}

constexpr uint64_t Mixed(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 29);
}

// The name of a kind of feature, hashed as the code is compiled.
struct Name {
  // NOLINTNEXTLINE(google-explicit-constructor): so that a feature is named by a plain literal.
  consteval Name(const char* text) : hash(Hash(text)) {}
  uint64_t hash;
};

template <typename... Values>
uint64_t Key(Name name, Values... values) {
  uint64_t hash = name.hash;
  ((hash = Mixed(hash, values)), ...);
  return hash;
}

class Collector {
 public:
  Collector() { features_.reserve(64); }
  template <typename... Values>
  void operator()(Name name, Values... values) {
    features_.push_back(Key(name, values...));
  }
  Features Take() { return std::move(features_); }

 private:
  Features features_;
};

// "Pump" is "Aa", and "M12" is "A0".
std::string Shape(std::string_view token) {
  std::string shape;
  for (const char c : token) {
    const char kind = absl::ascii_isupper(c)   ? 'A'
                      : absl::ascii_isdigit(c) ? '0'
                      : absl::ascii_ispunct(c) ? c
                                               : 'a';
    if (!shape.ends_with(kind)) shape += kind;
  }
  return shape;
}

// A summary is 0 for what was never seen, else the label + 1, times 16, plus how sure and how often.
uint32_t Summarised(const std::map<int, int>& counts) {
  int total = 0;
  for (const auto& [label, count] : counts) total += count;
  const auto [label, count] =
      *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  return (label + 1) * 16 +
         (count == total           ? 2
          : 4 * count >= 3 * total ? 1
                                   : 0) *
             4 +
         (total == 1  ? 0
          : total < 5 ? 1
                      : 2);
}

uint32_t LabelOf(uint32_t summary) { return summary / 16; }

int Bucket(int distance) { return distance <= 3 ? distance : distance <= 6 ? 4 : 5; }

bool IsNested(const std::vector<Span>& entities, const Span& span) {
  return std::ranges::any_of(
      entities, [&](const Span& other) { return other.Holds(span) && other.size() > span.size(); });
}

}  // namespace

std::vector<Span> Outermost(std::vector<Span> entities, int longest) {
  std::ranges::sort(entities, {}, [](const Span& span) { return std::pair(span.start, -span.end); });
  std::vector<Span> outer;
  for (const Span& span : entities) {
    if (span.size() <= longest && (outer.empty() || outer.back().end <= span.start)) outer.push_back(span);
  }
  return outer;
}

Lexicon MakeLexicon(std::span<const Example* const> examples, int longest) {
  const Lexicon none;
  absl::flat_hash_map<uint64_t, std::map<int, int>> counts;
  for (const Example* example : examples) {
    const TextView text(example->tokens, none);
    const std::vector<Span>& entities = example->annotation.entities;
    std::vector<Span> around(text.size());
    for (const Span& span : Outermost(entities, longest))
      std::fill(&around[span.start], &around[span.start] + span.size(), span);
    for (int at = 0; at < text.size(); ++at) {
      const Span& span = around[at];
      ++counts[Key("type", text.At(at).stem)][span.type];
      ++counts[Key("place", text.At(at).stem)]
              [span.type == 0 ? 0 : 1 + (at > span.start ? 2 : 0) + (at + 1 < span.end ? 1 : 0)];
      ++counts[Key("joint", text.Phrase(at - 1, at + 1))][span.type != 0 && at > span.start ? 1 : 0];
      for (int end = at + 1; end <= std::min(text.size(), at + longest); ++end) {
        const auto same = std::ranges::find(entities, std::pair(at, end), [](const Span& other) {
          return std::pair(other.start, other.end);
        });
        ++counts[Key("phrase", text.Phrase(at, end))][same == entities.end() ? 0 : same->type];
        if (span.type != 0 && end <= span.end && end - at < span.size())
          ++counts[Key("nested", text.Phrase(at, end), end == span.end)][same == entities.end() ? 0 : 1];
      }
    }
    for (const Span& head : entities) {
      for (const Span& tail : entities) {
        const auto link = std::ranges::find_if(example->annotation.relations, [&](const SpanLink& other) {
          return &entities[other.head] == &head && &entities[other.tail] == &tail;
        });
        const bool linked = link != example->annotation.relations.end();
        const uint64_t from = text.At(head.end - 1).stem, to = text.At(tail.end - 1).stem;
        if (&head != &tail && !IsNested(entities, head) && !IsNested(entities, tail))
          ++counts[Key("pair", from, to)][linked ? link->type : 0];
        if (!linked || head.Holds(tail)) continue;
        ++counts[Key("heads", from)][link->type];
        ++counts[Key("tails", to)][link->type];
      }
    }
  }
  Lexicon lexicon;
  for (const auto& [key, labels] : counts) lexicon[key] = Summarised(labels);
  return lexicon;
}

TextView::TextView(std::span<const std::string> tokens, const Lexicon& lexicon)
    : lexicon_(lexicon), words_(tokens.size() + 2 * kMargin) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    Word& word = words_[at + kMargin];
    const std::string folded = Folded(tokens[at]);
    const std::string_view text = folded.empty() ? tokens[at] : folded;
    word.text = Hash(text);
    word.stem = Hash(Stem(text));
    word.shape = Hash(Shape(tokens[at]));
    for (size_t i = 0; i < word.endings.size(); ++i)
      word.endings[i] = Hash(text.substr(text.size() - std::min(text.size(), i + 2)));
    word.beginning = Hash(text.substr(0, 3));
    word.type = Summary(Key("type", word.stem));
    word.place = Summary(Key("place", word.stem));
    word.joint = Summary(Key("joint", Phrase(static_cast<int>(at) - 1, at + 1)));
  }
  for (int side = 0; side < kMargin; ++side)
    words_[side].type = words_[words_.size() - 1 - side].type = UINT32_MAX;
}

uint64_t TextView::Phrase(int start, int end) const {
  uint64_t hash = 1;
  for (int at = start; at < end; ++at) hash = Mixed(hash, At(at).stem);
  return hash;
}

uint32_t TextView::Summary(uint64_t key) const {
  const auto found = lexicon_.find(key);
  return found == lexicon_.end() ? 0 : found->second;
}

int TextView::RememberedType(int start, int end) const {
  return std::max<int>(1, LabelOf(Summary(Key("phrase", Phrase(start, end))))) - 1;
}

uint64_t TextView::AfterType(int type) { return Key("after", type); }

Features TextView::OfSegment(int start, int end) const {
  Collector add;
  const int length = end - start;
  const bool single = length == 1;
  const Word &first = At(start), &last = At(end - 1), &before = At(start - 1), &after = At(end);
  const uint32_t remembered = Summary(Key("phrase", Phrase(start, end)));
  add("length", length);
  add("phrase", Phrase(start, end));
  add("remembered", remembered, single);
  add("remembered label", LabelOf(remembered), length);
  add("joints", LabelOf(first.joint), LabelOf(after.joint));
  add("joint before", first.joint);
  add("joint after", after.joint);
  uint64_t types = 1, places = 1, shapes = 1;
  for (int at = start; at < end; ++at) {
    types = Mixed(types, LabelOf(At(at).type));
    places = Mixed(places, LabelOf(At(at).place));
    shapes = Mixed(shapes, At(at).shape);
    if (at > start) add("joint within", At(at).joint);
    if (at > start && at + 1 < end) add("within", At(at).stem);
  }
  add("types", types);
  add("places", places);
  add("shapes", shapes);
  add("types between", LabelOf(before.type), types, LabelOf(after.type));
  add("types after", LabelOf(before.type), types);
  add("types before", types, LabelOf(after.type));
  add("places after", LabelOf(before.place), places);
  add("places before", places, LabelOf(after.place));
  add("last", last.text, single);
  add("last stem", last.stem);
  add("last type", last.type, single);
  add("last place", last.place, single);
  add("last beginning", last.beginning);
  add("last before", last.stem, LabelOf(after.type));
  add("first after", first.stem, LabelOf(before.type), single);
  for (size_t i = 0; i < last.endings.size(); ++i) add("last ending", i, last.endings[i]);
  add("ending between", last.endings[1], LabelOf(before.type), LabelOf(after.type));
  if (last.type == 0) {
    add("unseen ending", last.endings[0]);
    add("unseen longer ending", last.endings[1]);
    add("unseen after", before.stem, single);
    add("unseen before", after.stem, single);
  }
  if (!single) {
    add("first", first.stem);
    add("first type", first.type);
    add("first place", first.place);
    add("first ending", first.endings[1]);
    add("first and last type", first.stem, LabelOf(last.type));
    add("rest remembered", Summary(Key("phrase", Phrase(start + 1, end))));
  }
  add("before", before.stem);
  add("after", after.stem);
  add("before place", before.place, LabelOf(before.type));
  add("after place", after.place, LabelOf(after.type));
  add("after ending", after.endings[1]);
  add("with before", Phrase(start - 1, start + 1));
  add("with after", Phrase(end - 1, end + 1));
  add("two before", LabelOf(At(start - 2).type), LabelOf(before.type));
  add("two after", LabelOf(after.type), LabelOf(At(end + 1).type));
  return add.Take();
}

Features TextView::OfNested(const Span& outer, const Span& inner) const {
  Collector add;
  const uint64_t place = Key("place", inner.start - outer.start, outer.end - inner.end);
  const bool ends = inner.end == outer.end;
  add("place", place, outer.type, inner.size());
  add("ends", ends, outer.type);
  add("outer", place, Phrase(outer.start, outer.end));
  add("inner", ends, Phrase(inner.start, inner.end));
  add("first", place, At(outer.start).stem);
  add("first ending", place, At(outer.start).endings[1]);
  add("first place", place, At(outer.start).place);
  add("first type", place, outer.type, LabelOf(At(outer.start).type));
  add("last", place, At(outer.end - 1).stem);
  add("remembered", ends, Summary(Key("phrase", Phrase(inner.start, inner.end))));
  add("nested before", ends, Summary(Key("nested", Phrase(inner.start, inner.end), ends)));
  add("outer remembered", ends, outer.type, LabelOf(Summary(Key("phrase", Phrase(outer.start, outer.end)))));
  add("inner type", ends, outer.type, LabelOf(At(inner.start).type));
  return add.Take();
}

Features TextView::OfPair(const std::vector<Span>& entities, int head, int tail) const {
  Collector add;
  const Span &from = entities[head], &to = entities[tail];
  const bool from_nested = IsNested(entities, from), to_nested = IsNested(entities, to);
  const uint64_t from_word = At(from.end - 1).stem, to_word = At(to.end - 1).stem;
  if (from.start < to.end && to.start < from.end) {
    const bool is_next = std::ranges::none_of(entities, [&](const Span& other) {
      return from.Holds(other) && other.Holds(to) && other.size() < from.size() && other.size() > to.size();
    });
    const uint64_t how = Key("overlap", from.Holds(to), from.end == to.end, is_next);
    add("overlap", how);
    add("overlap of types", how, from.type, to.type);
    add("overlap of sizes", how, from.size(), to.size());
    add("overlap of word", how, to_word);
    return add.Take();
  }
  const bool forward = from.start < to.start;
  const Span &left = forward ? from : to, &right = forward ? to : from;
  add("nested", from_nested, to_nested);
  if (from_nested || to_nested) {
    add("nested types", from_nested, to_nested, from.type, to.type);
    add("nested either", forward);
    add("nested ends", At(left.end).type, At(right.end).type);
    return add.Take();
  }

  // The text as a row of its outermost entities and its other words.
  uint64_t between = 1, types_between = 1, words_between = 1;
  int entities_between = 0, like_head = 0, like_tail = 0;
  std::array<uint64_t, 2> outside = {0, 0};
  std::array<int, 2> like_tail_outside = {0, 0};
  const uint64_t kind = Key("kind", from.type, to.type, forward);
  int at = left.end;
  const auto pass_words = [&](int end) {
    for (; at < end; ++at) {
      between = Mixed(between, At(at).stem);
      words_between = Mixed(words_between, At(at).stem);
      add("word between", kind, At(at).stem);
    }
  };
  for (const Span& other : Outermost(entities, INT32_MAX)) {
    if (other.end <= left.start) outside[0] = Key("side", other.type, other.end == left.start);
    if (other.start >= right.end && outside[1] == 0)
      outside[1] = Key("side", other.type, other.start == right.end);
    if (other.type == to.type && other.end <= left.start) like_tail_outside[0] = 1;
    if (other.type == to.type && other.start >= right.end) like_tail_outside[1] = 1;
    if (other.start < left.end || other.end > right.start) continue;
    pass_words(other.start);
    at = other.end;
    between = Mixed(between, other.type);
    types_between = Mixed(types_between, other.type);
    ++entities_between;
    like_head += other.type == from.type ? 1 : 0;
    like_tail += other.type == to.type ? 1 : 0;
  }
  pass_words(right.start);
  const int gap = Bucket(right.start - left.end);
  // Beyond the tail, seen from the head; and behind the head.
  const uint64_t beyond = outside[forward ? 1 : 0], behind = outside[forward ? 0 : 1];
  const uint64_t past_tail = At(forward ? to.end : to.start - 1).stem;
  add("kind", kind);
  add("gap", kind, gap);
  add("entities between", kind, Bucket(entities_between));
  add("alike between", kind, like_head > 0, like_tail > 0);
  add("between", kind, between);
  add("between, any types", forward, between);
  add("types between", kind, types_between);
  add("words between", kind, words_between);
  add("words between, alike", kind, words_between, like_tail > 0, beyond);
  add("beyond", kind, beyond);
  add("behind", kind, behind);
  add("types around", kind, behind, types_between, beyond);
  add("types and beyond", kind, types_between, beyond);
  add("between and beyond", kind, between, beyond);
  add("alike outside", kind, like_tail_outside[0], like_tail_outside[1], like_tail > 0);
  add("alike outside, gap", kind, like_tail_outside[0], like_tail_outside[1], gap);
  // A compound's last noun is the one that is acted on.
  const auto follower = std::ranges::find(entities, to.end, &Span::start);
  const auto head_follower = std::ranges::find(entities, from.end, &Span::start);
  const int next_type = follower == entities.end() ? 0 : follower->type;
  const int next_of_head =
      head_follower == entities.end() || head_follower->start == to.start ? 0 : head_follower->type;
  add("followed", from.type, to.type, next_type);
  add("followed, kind", kind, next_type, next_of_head);
  add("followed, words", kind, next_type, next_of_head, words_between);
  add("word past tail", kind, past_tail);
  add("word before tail", kind, At(to.start - 1).stem);
  add("word after tail", kind, At(to.end).stem);
  add("word before head", kind, At(from.start - 1).stem);
  add("word after head", kind, At(from.end).stem);
  add("head", from_word, to.type);
  add("tail", from.type, to_word);
  add("head, kind", kind, from_word);
  add("tail, kind", kind, to_word);
  add("tail, gap", kind, to_word, gap == 0);
  add("head, gap", kind, from_word, gap == 0);
  add("head ending", kind, At(from.end - 1).endings[1]);
  add("both", from_word, to_word);
  add("pair remembered", Summary(Key("pair", from_word, to_word)));
  add("reverse remembered", Summary(Key("pair", to_word, from_word)));
  add("head remembered", from.type, to.type, LabelOf(Summary(Key("heads", from_word))));
  add("ends remembered", from.type, LabelOf(Summary(Key("heads", from_word))),
      LabelOf(Summary(Key("tails", to_word))));
  return add.Take();
}

}  // namespace tundish::graph
