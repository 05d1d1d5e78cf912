#include "common/table_readers/biff_records.h"

#include <unicode/unistr.h>

#include "common/base/encodings.h"
#include "common/table_readers/formats.h"

namespace tundish::table_readers {
namespace {

absl::Status CutShort() { return Damaged("a record ends too soon"); }

}  // namespace

absl::StatusOr<int> BiffRecords::Next() {
  const size_t size = NumberAt<uint16_t>(rest_, 2);
  if (cut_short_ || rest_.size() < 4 + size) return CutShort();
  const int type = NumberAt<uint16_t>(rest_, 0);
  record_ = rest_.substr(4, size);
  rest_.remove_prefix(4 + size);
  return type;
}

bool BiffRecords::Continue() {
  constexpr int kContinue = 0x3C;
  cut_short_ = NumberAt<uint16_t>(rest_, 0) != kContinue || !Next().ok();
  return !cut_short_;
}

std::string BiffRecords::TakeBytes(size_t count) {
  std::string bytes;
  while (bytes.size() < count && (!record_.empty() || Continue())) {
    const std::string_view piece = record_.substr(0, count - bytes.size());
    bytes += piece;
    record_.remove_prefix(piece.size());
  }
  return bytes;
}

absl::StatusOr<std::string> BiffRecords::TakeText(size_t characters) {
  if (!has_unicode()) return DecodeText(TakeBytes(characters), encoding_);
  constexpr int kTwoBytes = 1, kHasReadings = 4, kHasRuns = 8;
  auto flags = Take<uint8_t>();
  size_t trailing_bytes = (flags & kHasRuns) != 0 ? 4UL * Take<uint16_t>() : 0;
  if ((flags & kHasReadings) != 0) trailing_bytes += Take<uint32_t>();
  icu::UnicodeString text;
  for (; characters > 0 && !cut_short_; --characters) {
    // Each record says anew how wide its characters are.
    if (record_.empty()) flags = Take<uint8_t>();
    text.append(static_cast<char16_t>((flags & kTwoBytes) != 0 ? Take<uint16_t>() : Take<uint8_t>()));
  }
  TakeBytes(trailing_bytes);
  if (cut_short_) return CutShort();
  std::string utf8;
  return text.toUTF8String(utf8);
}

}  // namespace tundish::table_readers
