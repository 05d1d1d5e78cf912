#include "services/graph/fusion/duplicates.h"

#include <absl/container/inlined_vector.h>
#include <absl/strings/str_join.h>

#include <cmath>

#include "common/base/text.h"
#include "common/snapshot/name_key.h"
#include "common/snapshot/schema.h"
#include "services/graph/fusion/blocks.h"
#include "services/graph/fusion/word_variants.h"

namespace tundish::graph {
namespace {

using snapshot::Edge;
using snapshot::EntityId;
using Words = absl::InlinedVector<uint32_t, 4>;

// Log odds, like a Variant's.
constexpr float kSameLetters = 5, kOtherOrder = 0.3F, kPerSharedWord = 1.8F, kAllNeighbours = 4,
                kSecondChange = 1, kFarBehind = 3;
constexpr size_t kLongestName = 12, kTriedInPairs = 3, kComparedNeighbours = 1'000;

struct Name {
  EntityId entity;
  Words words;
};

// How one name became another.
struct Candidate {
  EntityId from = 0, to = 0;
  float evidence = -INFINITY;
  std::string_view how;
  // The odds of the other entities that it may be instead.
  float rivals = 0;
};

constexpr std::string_view kKindNames[] = {"a plural", "a typo", "an abbreviation"};

// Of the facts of the one with fewer, how many the other has too.
std::pair<int, int> SharedFacts(const snapshot::Snapshot& graph, EntityId a, EntityId b) {
  if (graph.FactCount(a) > graph.FactCount(b)) std::swap(a, b);
  int shared = 0, compared = 0;
  for (const bool outgoing : {true, false}) {
    const std::span<const Edge> edges = outgoing ? graph.Outgoing(a) : graph.Incoming(a);
    for (const Edge& edge : edges.first(std::min(edges.size(), kComparedNeighbours))) {
      ++compared;
      shared += (outgoing ? graph.FindFact(b, edge.relation, edge.other)
                          : graph.FindFact(edge.other, edge.relation, b)) != nullptr
                    ? 1
                    : 0;
    }
  }
  return {shared, compared};
}

// A fact between them says that they are two.
bool AreLinked(const snapshot::Snapshot& graph, EntityId a, EntityId b) {
  if (graph.FactCount(a) > graph.FactCount(b)) std::swap(a, b);
  return std::ranges::count(graph.Outgoing(a), b, &Edge::other) +
             std::ranges::count(graph.Incoming(a), b, &Edge::other) >
         0;
}

bool TypesAgree(const snapshot::Snapshot& graph, EntityId a, EntityId b) {
  const std::string_view one = graph.TypeKey(a), other = graph.TypeKey(b);
  if (one.empty() || other.empty() || one == other) return true;
  const auto first = graph.schema().FindType(one), second = graph.schema().FindType(other);
  return first && second &&
         std::ranges::count(graph.schema().Lineage(*first), *second) +
                 std::ranges::count(graph.schema().Lineage(*second), *first) >
             0;
}

// Two work orders may have one label, and "M-1.5" is not "M15".
std::string NumbersIn(std::string_view name) {
  std::string numbers;
  for (size_t at = 0; at < name.size(); ++at) {
    const bool before_digit = at + 1 < name.size() && absl::ascii_isdigit(name[at + 1]);
    const bool is_sign = before_digit && name[at] == '-' && (at == 0 || name[at - 1] == ' ');
    if (absl::ascii_isdigit(name[at]) || is_sign || (before_digit && name[at] == '.' && !numbers.empty()))
      numbers += name[at];
  }
  return numbers;
}

// A polynomial hash of some letters, from which that of a longer run follows without reading them again.
struct Letters {
  explicit Letters(std::u32string_view word) : first(word.front()), ends_with_digit(IsDigit(word.back())) {
    for (const char32_t c : word) {
      hash = hash * kBase + c;
      power *= kBase;
    }
  }

  static bool IsDigit(char32_t c) { return c >= '0' && c <= '9'; }
  static constexpr uint64_t kBase = 0x9E3779B97F4A7C15;

  uint64_t hash = 0, power = 1;
  char32_t first;
  bool ends_with_digit;
};

class Finder {
 public:
  explicit Finder(const snapshot::Snapshot& graph) : graph_(graph) {
    absl::flat_hash_map<std::u32string, uint32_t> places;
    const auto add = [&](EntityId entity, std::string_view text) {
      const std::u32string folded = snapshot::WordsOf(text);
      Name& name = names_.emplace_back(entity);
      for (const std::u32string_view word : snapshot::SplitWords(folded)) {
        const auto [place, is_new] = places.try_emplace(std::u32string(word), words_.size());
        if (is_new) words_.push_back({place->first});
        ++words_[name.words.emplace_back(place->second)].names;
      }
    };
    for (EntityId entity = 0; entity < graph.entity_ids(); ++entity) {
      if (!graph.Exists(entity)) continue;
      add(entity, graph.DisplayName(entity));
      if (const v1::Entity* description = graph.Description(entity)) {
        for (const std::string& alias : description->aliases()) add(entity, alias);
      }
    }
    variants_ = FindVariants(words_);

    for (const WordUse& word : words_) letters_of_.emplace_back(word.text);
    std::vector<Blocks::Entry> letters, unordered, initials;
    for (uint32_t name = 0; name < names_.size(); ++name) {
      const Words& words = names_[name].words;
      letters.push_back({LettersKey(words), name});
      if (words.size() < 2) continue;
      unordered.push_back({UnorderedKey(words), name});
      if (const auto word = places.find(Initials(words)); word != places.end())
        initials.push_back({word->second, name});
    }
    for (auto* entries : {&letters, &unordered, &initials}) std::ranges::sort(*entries);
    letters_ = Blocks(letters);
    // A name's own keys need no look-up unless another name has them too.
    shared_letters_ = Blocks(letters, 2);
    unordered_ = Blocks(unordered, 2);
    initials_ = Blocks(initials);
  }

  // The likeliest entity that a name may be another way to write.
  Candidate Best(const Name& name) const {
    Candidate best;
    const Words& words = name.words;
    // "Co" is not "CO".
    const bool is_symbol = words.size() == 1 && words_[words[0]].text.size() <= 2 &&
                           !snapshot::IsDense(words_[words[0]].text[0]);
    Consider(name, shared_letters_, LettersKey(words), is_symbol ? -2 : kSameLetters, "the same letters",
             best);
    if (words.size() > kLongestName) return best;
    if (words.size() >= 2)
      Consider(name, unordered_, UnorderedKey(words), kOtherOrder, "the words in another order", best);
    if (words.size() == 1) ConsiderInitials(name, best);
    Words changed = words;
    for (size_t i = 0; i < words.size(); ++i) {
      for (size_t rank = 0; const Variant& variant : variants_[words[i]]) {
        changed[i] = variant.word;
        Consider(name, letters_, LettersKey(changed), variant.evidence + Context(words.size() - 1),
                 kKindNames[static_cast<int>(variant.kind)], best);
        for (size_t j = i + 1; rank < kTriedInPairs && j < words.size(); ++j) {
          for (const Variant& second :
               std::span(variants_[words[j]]).first(std::min(kTriedInPairs, variants_[words[j]].size()))) {
            changed[j] = second.word;
            Consider(name, letters_, LettersKey(changed),
                     std::min(variant.evidence, second.evidence) + kSecondChange + Context(words.size() - 2),
                     "two words written otherwise", best);
          }
          changed[j] = words[j];
        }
        ++rank;
      }
      changed[i] = words[i];
    }
    return best;
  }

  const std::vector<Name>& names() const { return names_; }

 private:
  static float Context(size_t shared_words) { return kPerSharedWord * std::min<size_t>(shared_words, 2); }

  // Of the name's letters without its spaces, but for those between digits.
  uint64_t LettersKey(const Words& words) const {
    uint64_t key = 0;
    bool after_digit = false;
    for (const uint32_t word : words) {
      const Letters& letters = letters_of_[word];
      if (std::exchange(after_digit, letters.ends_with_digit) && Letters::IsDigit(letters.first))
        key = key * Letters::kBase + U' ';
      key = key * letters.power + letters.hash;
    }
    return key;
  }

  static size_t UnorderedKey(Words words) {
    std::ranges::sort(words);
    return absl::HashOf(words);
  }

  std::u32string Initials(const Words& words) const {
    std::u32string initials;
    for (const uint32_t word : words) initials += letters_of_[word].first;
    return initials;
  }

  void ConsiderInitials(const Name& name, Candidate& best) const {
    const size_t spelled_out = initials_.Find(name.words[0]).size();
    if (spelled_out == 0) return;
    const WordUse& word = words_[name.words[0]];
    const bool has_vowel = word.text.find_first_of(U"aeiou") != std::u32string::npos;
    const bool in_capitals = std::ranges::none_of(graph_.DisplayName(name.entity), absl::ascii_islower);
    const float evidence = (word.text.size() == 2 ? -2.5F : 1.5F) + (has_vowel && !in_capitals ? -1 : 0) -
                           2 * std::log(spelled_out);
    Consider(name, initials_, name.words[0], evidence, "initials", best);
  }

  void Consider(const Name& name, const Blocks& blocks, size_t key, float evidence, std::string_view how,
                Candidate& best) const {
    for (const Blocks::Entry& entry : blocks.Find(key)) {
      const EntityId other = names_[entry.name].entity;
      if (other == name.entity || evidence + kAllNeighbours + kFarBehind <= best.evidence ||
          !TypesAgree(graph_, name.entity, other) ||
          NumbersIn(graph_.Name(name.entity)) != NumbersIn(graph_.Name(other)) ||
          AreLinked(graph_, name.entity, other))
        continue;
      const auto [shared, compared] = SharedFacts(graph_, name.entity, other);
      const float total = evidence + kAllNeighbours * shared / (compared + 2);
      if (other != best.to) best.rivals += std::exp(std::min(total, best.evidence));
      if (total > best.evidence) best = {name.entity, other, total, how, best.rivals};
    }
  }

  const snapshot::Snapshot& graph_;
  std::vector<WordUse> words_;
  std::vector<Letters> letters_of_;
  std::vector<Name> names_;
  std::vector<std::vector<Variant>> variants_;
  // Names by their letters, by their words in any order, and by the word that their initials make.
  Blocks letters_, shared_letters_, unordered_, initials_;
};

}  // namespace

std::vector<Duplicate> FindDuplicates(const snapshot::Snapshot& graph, double min_score) {
  const auto score = [](const Candidate& candidate) {
    return 1 / (1 + (1 + (candidate.evidence < kSameLetters ? candidate.rivals : 0)) *
                        std::exp(-candidate.evidence));
  };
  const Finder finder(graph);

  std::vector<Candidate> candidates;
  for (const Name& name : finder.names()) {
    if (const Candidate best = finder.Best(name); !best.how.empty() && score(best) >= min_score)
      candidates.push_back(best);
  }

  std::ranges::sort(candidates, {}, [&](const Candidate& candidate) {
    return std::tuple(-candidate.evidence, graph.FactCount(candidate.from), candidate.to, candidate.from);
  });
  std::vector<bool> kept(graph.entity_ids()), merged(graph.entity_ids());
  std::vector<Duplicate> duplicates;
  for (Candidate candidate : candidates) {
    // A name that is spelled out stays. Of two spellings, the one with more facts is more likely the right
    // one.
    const bool is_shorter =
        graph.DisplayName(candidate.from).size() + 1 < graph.DisplayName(candidate.to).size();
    const bool is_busier = graph.FactCount(candidate.from) > graph.FactCount(candidate.to);
    if (!kept[candidate.to] && (kept[candidate.from] || (is_busier && !is_shorter)))
      std::swap(candidate.from, candidate.to);
    if (merged[candidate.from] || kept[candidate.from] || merged[candidate.to]) continue;
    merged[candidate.from] = kept[candidate.to] = true;
    const auto [shared, compared] = SharedFacts(graph, candidate.from, candidate.to);
    duplicates.push_back(
        {candidate.to, candidate.from, score(candidate),
         absl::StrCat(candidate.how,
                      shared == 0 ? "" : absl::StrCat("; they share ", Counted(shared, "fact")))});
  }
  return duplicates;
}

}  // namespace tundish::graph
