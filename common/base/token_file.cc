#include "common/base/token_file.h"

#include "common/base/encodings.h"
#include "common/base/files.h"
#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish {

absl::StatusOr<std::string> ReadTokenFile(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  const absl::StatusOr<std::string> text = DecodeText(bytes);
  if (!text.ok()) return InvalidArgument(Printable(path.string()), " holds no token: it is not text");
  return std::string(Trimmed(*text));
}

}  // namespace tundish
