#include "services/graph/text/tokens.h"

#include <absl/strings/str_split.h>
#include <unicode/brkiter.h>
#include <unicode/uchar.h>

#include "common/base/text.h"
#include "common/snapshot/name_key.h"

namespace tundish::graph {
namespace {

// Narrower than any page that text is wrapped to.
constexpr size_t kWrappedLine = 55;

std::string Unwrapped(std::string_view text) {
  std::string joined;
  std::string_view last;
  for (const std::string_view raw : absl::StrSplit(text, '\n')) {
    const std::string_view line = Trimmed(raw);
    const bool continues = last.size() >= kWrappedLine && !line.empty() && absl::ascii_islower(line[0]);
    absl::StrAppend(&joined, continues ? " " : "\n", line);
    last = line;
  }
  return joined;
}

bool IsLetter(char32_t c) {
  return (u_isalnum(c) || (U_GET_GC_MASK(c) & U_GC_M_MASK) != 0) && !snapshot::IsDense(c);
}

size_t EndOfWord(std::u32string_view text, size_t start) {
  size_t end = start;
  while (end < text.size() && IsLetter(text[end])) ++end;
  return end;
}

size_t EndOfToken(std::u32string_view text, size_t start) {
  if (text[start] == '<') {
    const size_t end = EndOfWord(text, start + 1);
    if (end > start + 1 && end < text.size() && text[end] == '>') return end + 1;
  }
  size_t end = EndOfWord(text, start);
  if (end == start) return start + 1;
  while (end < text.size()) {
    const size_t next = EndOfWord(text, end + 1);
    const char32_t mark = text[end];
    const bool joins = mark == '-' || mark == '\'' || mark == U'’' || mark == '_' ||
                       (mark == '/' && end - start <= 2 && next - end <= 3) ||
                       ((mark == '.' || mark == ',') && next > end + 1 && u_isdigit(text[end - 1]) &&
                        u_isdigit(text[end + 1]));
    if (next == end + 1 || !joins) break;
    end = next;
  }
  return end;
}

}  // namespace

std::vector<std::string> SplitSentences(std::string_view text) {
  thread_local const std::unique_ptr<icu::BreakIterator> breaks = [] {
    UErrorCode error = U_ZERO_ERROR;
    // With its list of abbreviations that end no sentence.
    return std::unique_ptr<icu::BreakIterator>(
        icu::BreakIterator::createSentenceInstance(icu::Locale("en@ss=standard"), error));
  }();
  const icu::UnicodeString whole = icu::UnicodeString::fromUTF8(Unwrapped(text));
  breaks->setText(whole);
  std::vector<std::string> sentences;
  for (int start = breaks->first(), end = breaks->next(); end != icu::BreakIterator::DONE;
       start = end, end = breaks->next()) {
    std::string sentence;
    whole.tempSubStringBetween(start, end).toUTF8String(sentence);
    if (!Trimmed(sentence).empty()) sentences.emplace_back(Trimmed(sentence));
  }
  return sentences;
}

std::string Stem(std::string_view word) {
  for (const std::string_view ending : {"ing", "ed", "es", "s", "e"}) {
    if (word.size() >= ending.size() + 3 && absl::ConsumeSuffix(&word, ending)) break;
  }
  return std::string(word);
}

std::vector<Token> Tokenise(std::string_view text) {
  const std::u32string points = CodePoints(text);
  std::vector<Token> tokens;
  size_t byte = 0;
  for (size_t start = 0; start < points.size();) {
    const size_t end = EndOfToken(points, start);
    const size_t first_byte = byte;
    for (size_t i = start; i < end; ++i) byte += U8_LENGTH(points[i]);
    if (!u_isUWhiteSpace(points[start]))
      tokens.push_back(
          {text.substr(first_byte, byte - first_byte), static_cast<int>(start), static_cast<int>(end)});
    start = end;
  }
  return tokens;
}

}  // namespace tundish::graph
