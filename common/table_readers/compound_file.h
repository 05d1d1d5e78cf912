// The container of an .xls workbook: a small file system, as [MS-CFB] describes it.
#pragma once

#include <absl/status/statusor.h>

#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace tundish::table_readers {

// A little-endian number, or 0 past the end.
template <typename Number>
Number NumberAt(std::string_view bytes, size_t offset) {
  Number number = 0;
  if (offset + sizeof number <= bytes.size()) std::memcpy(&number, &bytes[offset], sizeof number);
  return number;
}

// The stream of that name in the top folder, if there is one.
absl::StatusOr<std::optional<std::string>> ReadStream(std::string_view file, std::string_view name);

}  // namespace tundish::table_readers
