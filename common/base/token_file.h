#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>

namespace tundish {

// The token in a file, as any editor or shell saves it: with a line break, a byte-order mark, or in UTF-16.
absl::StatusOr<std::string> ReadTokenFile(const std::filesystem::path& path);

}  // namespace tundish
