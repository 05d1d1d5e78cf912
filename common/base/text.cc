#include "common/base/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "common/base/status.h"

namespace tundish {
namespace {

bool IsAscii(std::string_view text) {
  // Without an early exit the compiler checks many bytes at once.
  unsigned char bits = 0;
  for (const unsigned char c : text) bits |= c;
  return bits < 0x80;
}

bool IsBlank(UChar32 c) { return u_isUWhiteSpace(c) || c == 0xFEFF || c == 0x200B; }

// Only the accents of Latin, Greek and Cyrillic: the marks of other scripts make other letters.
bool IsAccent(char32_t c) { return c >= 0x300 && c <= 0x36F; }

bool EndsWord(char32_t c) { return c != '%' && (u_ispunct(c) || IsBlank(c)); }

void Append(char32_t c, std::string& text) {
  char bytes[U8_MAX_LENGTH];
  int length = 0;
  U8_APPEND_UNSAFE(bytes, length, c);
  text.append(bytes, length);
}

std::string Normalised(const icu::Normalizer2* (*form)(UErrorCode&), std::string_view text) {
  UErrorCode error = U_ZERO_ERROR;
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  form(error)->normalizeUTF8(0, text, sink, nullptr, error);
  return result;
}

}  // namespace

std::string_view Trimmed(std::string_view text) {
  if (text.empty() || (absl::ascii_isgraph(text.front()) && absl::ascii_isgraph(text.back()))) return text;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  int32_t begin = 0;
  int32_t end = text.size();
  UChar32 c = 0;
  for (int32_t next = begin; begin < end; begin = next) {
    U8_NEXT(bytes, next, end, c);  // NOLINT(bugprone-inc-dec-in-conditions)
    if (!IsBlank(c)) break;
  }
  for (int32_t previous = end; begin < end; end = previous) {
    U8_PREV(bytes, begin, previous, c);
    if (!IsBlank(c)) break;
  }
  return text.substr(begin, end - begin);
}

std::string_view CanonicalName(std::string_view text, std::string& buffer) {
  text = Trimmed(text);
  if (IsAscii(text)) return text;
  buffer = absl::StrReplaceAll(Normalised(icu::Normalizer2::getNFCInstance, text),
                               {{"\u00A0", " "}, {"\u202F", " "}});
  return buffer;
}

std::string Plain(std::string_view text) {
  return IsAscii(text) ? std::string(text) : Normalised(icu::Normalizer2::getNFKCInstance, text);
}

std::string Folded(std::string_view text) {
  const bool ascii = IsAscii(text);
  const std::string lower = ascii ? absl::AsciiStrToLower(text)
                                  : Normalised(icu::Normalizer2::getNFDInstance,
                                               Normalised(icu::Normalizer2::getNFKCCasefoldInstance, text));
  std::string folded;
  bool between_words = false;
  for (const char32_t c : CodePoints(lower)) {
    if (EndsWord(c)) {
      between_words = !folded.empty();
    } else if (!IsAccent(c)) {
      if (std::exchange(between_words, false)) folded += ' ';
      Append(c, folded);
    }
  }
  return ascii ? folded : Normalised(icu::Normalizer2::getNFCInstance, folded);
}

std::string Squeezed(std::string_view text) { return absl::StrReplaceAll(Folded(text), {{" ", ""}}); }

std::u32string CodePoints(std::string_view text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  const int32_t size = text.size();
  std::u32string result;
  result.reserve(size);
  for (int32_t i = 0; i < size;) {
    UChar32 c = 0;
    U8_NEXT_OR_FFFD(bytes, i, size, c);  // NOLINT(bugprone-inc-dec-in-conditions)
    result += static_cast<char32_t>(c);
  }
  return result;
}

std::string Abbreviated(std::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  while (max_bytes > 0 && U8_IS_TRAIL(text[max_bytes])) --max_bytes;
  return absl::StrCat(text.substr(0, max_bytes), "…");
}

std::string Printable(std::string_view text) {
  std::string printable;
  for (const char32_t c : CodePoints(text)) {
    if (u_charType(c) == U_CONTROL_CHAR) {
      absl::StrAppend(&printable, "\\x", absl::Hex(static_cast<uint32_t>(c), absl::kZeroPad2));
    } else {
      Append(c, printable);
    }
  }
  return printable;
}

int DisplayWidth(std::string_view text) {
  int width = 0;
  for (const char32_t c : CodePoints(text)) {
    const int kind = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
    if (u_charType(c) != U_NON_SPACING_MARK) width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

std::string Counted(int64_t count, std::string_view singular, std::string_view plural) {
  if (count == 1) return absl::StrCat("1 ", singular);
  return plural.empty() ? absl::StrCat(count, " ", singular, "s") : absl::StrCat(count, " ", plural);
}

absl::Status CheckIdentifier(std::string_view kind, std::string_view name) {
  const std::u32string characters = CodePoints(name);
  const auto allowed = [](char32_t c) { return u_isalnum(c) || c == '.' || c == '_' || c == '-'; };
  if (characters.empty() || characters.size() > 64 || !u_isalnum(characters[0]) ||
      !std::ranges::all_of(characters, allowed)) {
    return InvalidArgument(
        Quoted(name), " cannot name a ", kind,
        ": use 1 to 64 letters, digits, '.', '_' and '-', starting with a letter or digit");
  }
  return absl::OkStatus();
}

}  // namespace tundish
