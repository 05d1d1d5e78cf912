#include "services/graph/fusion/word_variants.h"

#include <absl/container/flat_hash_map.h>

#include <cmath>

#include "common/snapshot/name_key.h"

namespace tundish::graph {
namespace {

using Kind = Variant::Kind;
using Word = std::u32string_view;

constexpr size_t kMostVariants = 12;
// Longer ones are codes or run-on text, and a key shared by more words than this says nothing.
constexpr size_t kLongestWord = 24, kLargestBlock = 64;

constexpr Word kEndings[] = {U"", U"s", U"es", U"ed", U"ing", U"er"};

bool IsVowel(char32_t c) { return Word(U"aeiou").find(c) != Word::npos; }

bool IsPlain(Word word) {
  return word.size() >= 2 && word.size() <= kLongestWord && std::ranges::none_of(word, [](char32_t c) {
           return (c >= '0' && c <= '9') || snapshot::IsDense(c);
         });
}

// Pairs that one slip of the hand would join, and that are words of their own: opposites, salts, verb forms.
bool AreOpposed(Word a, Word b) {
  constexpr std::pair<Word, Word> kBeginnings[] = {{U"micro", U"macro"}, {U"inter", U"intra"}, {U"in", U"un"},
                                                   {U"in", U"on"},       {U"de", U"re"},       {U"", U"a"}};
  constexpr std::pair<Word, Word> kEnds[] = {{U"ide", U"ite"}, {U"ite", U"ate"}, {U"ane", U"ene"},
                                             {U"er", U"ed"},   {U"er", U"ee"},   {U"e", U"er"},
                                             {U"e", U"ed"},    {U"e", U"en"}};
  for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)}) {
    for (const auto& [first, second] : kBeginnings) {
      if (one.starts_with(first) && other.starts_with(second) &&
          one.substr(first.size()) == other.substr(second.size()))
        return true;
    }
    for (const auto& [first, second] : kEnds) {
      if (one.ends_with(first) && other.ends_with(second) &&
          one.substr(0, one.size() - first.size()) == other.substr(0, other.size() - second.size()))
        return true;
    }
  }
  return false;
}

bool AreNeighbouringKeys(char32_t a, char32_t b) {
  constexpr Word kKeyboard = U"qwertyuiop asdfghjkl  zxcvbnm";
  constexpr int kRow = 11;
  const size_t one = kKeyboard.find(a), other = kKeyboard.find(b);
  const int distance = std::abs(static_cast<int>(one - other));
  return one != Word::npos && other != Word::npos &&
         (distance == 1 || distance == kRow || distance == kRow - 1);
}

// How much likelier this slip is than another word that happens to be one edit away.
float OfSlip(Word typed, Word meant) {
  const size_t at = std::ranges::mismatch(typed, meant).in1 - typed.begin();
  const float length = std::min<float>(meant.size(), 8) - 5;
  const float start = at == 0 ? -3.5F : 0;
  if (typed.size() < meant.size()) return 1 + length + start + (at == typed.size() ? -0.5F : 0);
  if (typed.size() > meant.size()) {
    const bool doubled = (at > 0 && typed[at] == typed[at - 1]);
    return length + (doubled ? 3.5F : 0.5F + start + (at == meant.size() ? -1 : 0));
  }
  if (typed.substr(at + 1) != meant.substr(at + 1)) return 3 + length + start / 2;
  return length + start +
         (AreNeighbouringKeys(typed[at], meant[at])  ? 1.2F
          : IsVowel(typed[at]) && IsVowel(meant[at]) ? 0.2F
                                                     : -0.7F);
}

// How far a word looks made up, from 0 for one as common as the others: the graph's own words show which runs
// of three letters its language has.
class Strangeness {
 public:
  explicit Strangeness(std::span<const WordUse> words) {
    for (const WordUse& word : words) {
      if (IsPlain(word.text)) ForRuns(word.text, [&](uint64_t run) { ++counts_[run]; });
    }
  }

  // Runs that `word` has and `than` lacks, and that few other words have.
  float Of(Word word, Word than) const {
    std::vector<uint64_t> shared;
    ForRuns(than, [&](uint64_t run) { shared.push_back(run); });
    float sum = 0;
    ForRuns(word,
            [&](uint64_t run) { sum += std::ranges::count(shared, run) > 0 ? 0 : 1.0F / counts_.at(run); });
    return sum;
  }

 private:
  static void ForRuns(Word word, absl::FunctionRef<void(uint64_t)> visit) {
    uint64_t run = U' ';
    for (size_t at = 0; at <= word.size(); ++at) {
      run = (run << 21 | (at < word.size() ? word[at] : U' ')) & (UINT64_MAX >> 1);
      if (at > 0) visit(run);
    }
  }

  absl::flat_hash_map<uint64_t, int> counts_;
};

class Finder {
 public:
  explicit Finder(std::span<const WordUse> words)
      : words_(words), strangeness_(words), variants_(words.size()) {
    for (uint32_t word = 0; word < words.size(); ++word) {
      if (IsPlain(words[word].text)) places_.emplace(words[word].text, word);
    }
  }

  std::vector<std::vector<Variant>> Find() && {
    // Two words that are one edit apart are the same once each has lost a letter, or one has.
    std::vector<std::pair<size_t, uint32_t>> keys;
    for (uint32_t word = 0; word < words_.size(); ++word) {
      const Word text = words_[word].text;
      if (!IsPlain(text)) continue;
      AddShortForms(word);
      for (size_t at = 0; text.size() >= 3 && at <= text.size(); ++at) {
        if (at == 0 || at == text.size() || text[at] != text[at - 1])
          keys.emplace_back(absl::HashOf(std::u32string(text).erase(at, 1)), word);
      }
    }
    std::ranges::sort(keys);
    for (std::span rest(keys); !rest.empty();) {
      const auto block =
          rest.first(std::ranges::find_if(rest, [&](const auto& key) { return key.first != rest[0].first; }) -
                     rest.begin());
      rest = rest.subspan(block.size());
      if (block.size() > kLargestBlock) continue;
      for (const auto& typed : block) {
        for (const auto& meant : block) AddSlip(typed.second, meant.second);
      }
    }
    for (std::vector<Variant>& variants : variants_) {
      std::ranges::stable_sort(variants, std::greater(), &Variant::evidence);
      variants.resize(std::min(variants.size(), kMostVariants));
    }
    return std::move(variants_);
  }

 private:
  void Add(uint32_t from, Variant variant) {
    const auto same = std::ranges::find(variants_[from], variant.word, &Variant::word);
    if (same == variants_[from].end()) return variants_[from].push_back(variant);
    if (variant.evidence > same->evidence) *same = variant;
  }

  // Other words that are this one with an ending, or the same stem with another: "weld" has "welding" and
  // "welds".
  int Relatives(Word word, Word apart_from) const {
    int relatives = 0;
    for (const Word own : kEndings) {
      if (!word.ends_with(own) || word.size() < own.size() + 3) continue;
      for (const Word other : kEndings) {
        const std::u32string form = std::u32string(word.substr(0, word.size() - own.size())).append(other);
        const bool is_apart =
            form.starts_with(apart_from) || (apart_from.starts_with(form) && form.size() > word.size());
        relatives += form != word && !is_apart && places_.contains(form) ? 1 : 0;
      }
    }
    return relatives;
  }

  // A word that many names have is a word in its own right, the more so if it is no rarer than the other.
  float Standing(uint32_t written, uint32_t meant) const {
    const float names = words_[written].names + Relatives(words_[written].text, words_[meant].text);
    return 0.5F * std::min(2.0F, std::log(words_[meant].names / names)) - 1.2F * std::log(names) +
           std::min(2.0F, strangeness_.Of(words_[written].text, words_[meant].text)) - 0.5F;
  }

  void AddSlip(uint32_t typed, uint32_t meant) {
    const Word a = words_[typed].text, b = words_[meant].text;
    // The same slip is seldom made in many names, unless the word itself is in very many.
    const bool is_established = words_[typed].names >= 5 && words_[meant].names < 10 * words_[typed].names;
    if (is_established || b.size() < 4 || snapshot::EditDistance(a, b) != 1 || AreOpposed(a, b)) return;
    Add(typed, {meant, Kind::kTypo, OfSlip(a, b) + Standing(typed, meant)});
  }

  void AddShortForms(uint32_t full) {
    const Word text = words_[full].text;
    const auto add = [&](const std::u32string& form, Kind kind, float evidence) {
      const auto found = places_.find(form);
      if (found == places_.end() || found->second == full) return;
      Add(found->second,
          {full, kind, kind == Kind::kPlural ? evidence : evidence + Standing(found->second, full)});
    };
    if (text.size() < 3) return;
    for (const Word ending : {U"s", U"es"}) add(std::u32string(text).append(ending), Kind::kPlural, 3);
    if (text.back() == 'y')
      add(std::u32string(text.substr(0, text.size() - 1)).append(U"ies"), Kind::kPlural, 3);
    // "hyd" and "temp"; what lacks only a suffix, as "weld" of "welder", is a word of its own.
    for (size_t length = 3; length <= 6 && length + 2 <= text.size(); ++length) {
      const Word rest = text.substr(length + (text[length] == text[length - 1] ? 1 : 0));
      const bool is_compound = rest.size() >= 4 && places_.contains(rest);
      add(std::u32string(text.substr(0, length)), Kind::kAbbreviation,
          std::ranges::count(kEndings, rest) > 0 || is_compound ? -0.7F : 0.3F);
    }
    // "vlv", "brg" and "gbx": the first letter and some later consonants.
    std::u32string consonants(1, text[0]);
    for (size_t at = 1; at < text.size(); ++at) {
      if (!IsVowel(text[at])) consonants += text[at];
    }
    if (text.size() < 4) return;
    add(consonants, Kind::kAbbreviation, consonants.size() >= 3 ? 3 : -1);
    for (size_t i = 1; i < consonants.size(); ++i) {
      if (i >= 4) add(consonants.substr(0, i), Kind::kAbbreviation, 1.5F);
      for (size_t j = i + 1; j < consonants.size(); ++j) {
        const float shape = (i == 1 ? 0.7F : 0) + (j == 2 || j + 1 == consonants.size() ? 0.7F : 0);
        add({text[0], consonants[i], consonants[j]}, Kind::kAbbreviation, shape - 1);
        for (size_t k = j + 1; k < consonants.size(); ++k)
          add({text[0], consonants[i], consonants[j], consonants[k]}, Kind::kAbbreviation, shape);
      }
    }
    consonants.erase(std::ranges::unique(consonants).begin(), consonants.end());
    if (consonants.size() >= 3) add(consonants, Kind::kAbbreviation, 2.5F);
  }

  const std::span<const WordUse> words_;
  const Strangeness strangeness_;
  absl::flat_hash_map<Word, uint32_t> places_;
  std::vector<std::vector<Variant>> variants_;
};

}  // namespace

std::vector<std::vector<Variant>> FindVariants(std::span<const WordUse> words) {
  return Finder(words).Find();
}

}  // namespace tundish::graph
