#include "common/base/encodings.h"

#include <unicode/ucnv.h>

#include <algorithm>

#include "common/base/status.h"

namespace tundish {

absl::StatusOr<std::string> DecodeText(std::string_view bytes, const std::string& encoding) {
  UErrorCode error = U_ZERO_ERROR;
  int32_t mark_bytes = 0;
  const std::string start(bytes.substr(0, 8));
  const char* marked = ucnv_detectUnicodeSignature(start.c_str(), start.size(), &mark_bytes, &error);
  // The mark of UTF-7 is ordinary text in every other encoding.
  if (bytes.starts_with("+/v")) std::tie(marked, mark_bytes) = std::pair(nullptr, 0);
  const std::string name = marked != nullptr ? marked : encoding.empty() ? "UTF-8" : encoding;
  bytes.remove_prefix(mark_bytes);

  error = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(name.c_str(), &error));
  const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &error));
  if (U_FAILURE(error))
    return InvalidArgument(Quoted(name),
                           " is not an encoding, such as windows-1252, windows-1251 or gb18030");
  ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &error);

  std::string text;
  text.reserve(bytes.size() + 1);
  std::vector<char> piece(1 << 16);
  std::array<UChar, 1024> pivot;
  UChar* pivot_read = pivot.data();
  UChar* pivot_written = pivot.data();
  const char* next = bytes.data();
  for (bool more = !bytes.empty(); more; more = error == U_BUFFER_OVERFLOW_ERROR) {
    char* end = piece.data();
    error = U_ZERO_ERROR;
    // ICU takes less than 2 GiB at once.
    const char* const last =
        std::min(bytes.data() + bytes.size(), next + std::min<size_t>(bytes.size(), 1 << 30));
    ucnv_convertEx(to.getAlias(), from.getAlias(), &end, piece.data() + piece.size(), &next, last,
                   pivot.data(), &pivot_read, &pivot_written, pivot.data() + pivot.size(), false,
                   last == bytes.data() + bytes.size(), &error);
    text.append(piece.data(), end);
  }
  const size_t nul = text.find('\0');
  if (U_SUCCESS(error) && nul == std::string::npos) return text;
  return InvalidArgument(
      "line ", 1 + std::ranges::count(std::string_view(text).substr(0, nul), '\n'),
      nul == std::string::npos ? " is not valid " : " has a NUL, so it is not ", name,
      " text; name the file's encoding with --encoding, such as windows-1252, windows-1251, gb18030, "
      "shift_jis or utf-16le");
}

}  // namespace tundish
