#include "common/snapshot/name_key.h"

#include <absl/hash/hash.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <numeric>

#include "common/base/text.h"

namespace tundish::snapshot {
namespace {

// Stems, and endings with the space that follows them.
constexpr auto kSpellings = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"centre", "center"},   {"metre", "meter"},    {"litre", "liter"},         {"fibre", "fiber"},
     {"mould", "mold"},      {"sulph", "sulf"},     {"aluminium", "aluminum"},  {"colour", "color"},
     {"vapour", "vapor"},    {"haviour", "havior"}, {"odour", "odor"},          {"armour", "armor"},
     {"grey", "gray"},       {"ageing", "aging"},   {"gauge", "gage"},          {"draught", "draft"},
     {" tyre", " tire"},     {" disc ", " disk "},  {"programme ", "program "}, {"logue ", "log "},
     {"isation", "ization"}, {"ise ", "ize "},      {"ised ", "ized "},         {"ises ", "izes "},
     {"iser ", "izer "},     {"isers ", "izers "},  {"ising ", "izing "},       {"lyse", "lyze"},
     {"elling ", "eling "},  {"elled ", "eled "},   {"eller ", "eler "}});

bool IsDigit(char32_t c) { return c >= '0' && c <= '9'; }

double EditSimilarity(std::u32string_view a, std::u32string_view b) {
  return 1 - static_cast<double>(EditDistance(a, b)) / std::max<size_t>({a.size(), b.size(), 1});
}

// How well a word of the query is found in a word of a name.
double WordMatch(std::u32string_view query, std::u32string_view word) {
  if (word == query) return 1;
  if (word.starts_with(query)) return 0.9;
  if ((query.size() >= 4 || IsDense(query[0])) && word.find(query) != std::u32string_view::npos) return 0.85;
  const double similarity = EditSimilarity(query, word);
  return similarity >= 0.7 ? similarity : 0;
}

}  // namespace

bool IsDense(char32_t c) { return (c >= 0xE00 && c < 0x1800) || c >= 0x2E80; }

std::vector<std::u32string_view> SplitWords(std::u32string_view words) {
  std::vector<std::u32string_view> result;
  while (!words.empty()) {
    result.push_back(words.substr(0, words.find(U' ')));
    words.remove_prefix(std::min(words.size(), result.back().size() + 1));
  }
  return result;
}

std::u32string WordsOf(std::string_view text) {
  const std::string spaced = absl::StrReplaceAll(absl::StrCat(" ", Folded(text), " "), kSpellings);
  std::u32string words = CodePoints(std::string_view(spaced).substr(1, spaced.size() - 2));
  // A name of nothing but punctuation can still be found.
  return words.empty() ? CodePoints(Trimmed(text)) : words;
}

std::u32string KeyOf(std::u32string_view words) {
  std::u32string key;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] != ' ' || (IsDigit(words[i - 1]) && IsDigit(words[i + 1]))) key += words[i];
  }
  return key;
}

std::vector<uint32_t> GramsOf(std::u32string_view words) {
  const std::u32string padded = U' ' + std::u32string(words) + U' ';
  std::vector<uint32_t> grams;
  for (size_t i = 0; i + 1 < padded.size(); ++i) {
    grams.push_back(absl::HashOf(padded[i], padded[i + 1]));
    if (IsDense(padded[i])) {
      grams.push_back(absl::HashOf(padded[i]));
    } else if (i + 2 < padded.size() && padded[i + 1] != ' ') {
      grams.push_back(absl::HashOf(padded[i], padded[i + 1], padded[i + 2]));
    }
  }
  std::ranges::sort(grams);
  grams.erase(std::ranges::unique(grams).begin(), grams.end());
  return grams;
}

int EditDistance(std::u32string_view a, std::u32string_view b) {
  // The last three rows of the table.
  const size_t width = b.size() + 1;
  std::vector<int> cells(3 * width);
  int* older = cells.data();
  int* previous = older + width;
  int* row = previous + width;
  std::iota(row, row + width, 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    std::tie(older, previous, row) = std::tuple(previous, row, older);
    row[0] = i;
    for (size_t j = 1; j < width; ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row[b.size()];
}

double Similarity(std::u32string_view query_words, std::u32string_view name_words) {
  const std::u32string query = KeyOf(query_words);
  const std::u32string name = KeyOf(name_words);
  if (query == name) return 1;
  const std::vector<std::u32string_view> words = SplitWords(name_words);
  double found = 0;
  double length = 0;
  for (const std::u32string_view wanted : SplitWords(query_words)) {
    double best = 0;
    for (const std::u32string_view word : words) best = std::max(best, WordMatch(wanted, word));
    found += best * wanted.size();
    length += wanted.size();
  }
  const double by_words = found / length * (0.72 + 0.25 * std::min(1.0, length / name.size()));
  return std::max(by_words, EditSimilarity(query, name));
}

bool DifferByATypo(std::u32string_view a_words, std::u32string_view b_words) {
  const std::vector<std::u32string_view> a = SplitWords(a_words);
  const std::vector<std::u32string_view> b = SplitWords(b_words);
  if (a.size() != b.size() || EditDistance(a_words, b_words) != 1) return false;
  const auto [one, other] = std::ranges::mismatch(a, b);
  const auto is_plain = [](std::u32string_view word) {
    return std::ranges::none_of(word, [](char32_t c) { return IsDigit(c) || IsDense(c); });
  };
  // A first letter makes another word too often: "symmetric" and "asymmetric", "casting" and "lasting".
  return std::max(one->size(), other->size()) >= 5 && one->front() == other->front() && is_plain(*one) &&
         is_plain(*other);
}

}  // namespace tundish::snapshot
