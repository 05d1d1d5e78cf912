#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

namespace tundish {

// To UTF-8 without a byte-order mark, from what that mark says, else from `encoding`, else from UTF-8.
absl::StatusOr<std::string> DecodeText(std::string_view bytes, const std::string& encoding = "");

}  // namespace tundish
