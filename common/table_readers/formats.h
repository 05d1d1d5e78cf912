// One reader for each format. Their errors do not name the file: ReadTable does.
#pragma once

#include <absl/functional/function_ref.h>

#include <vector>

#include "common/base/status.h"
#include "common/table_readers/read_table.h"

namespace tundish::table_readers {

inline constexpr size_t kMaxRowBytes = 16 << 20;

inline absl::Status Damaged(std::string_view why) {
  return InvalidArgument("it is damaged or cut short: ", why);
}

absl::StatusOr<std::string> Gunzip(std::string_view bytes);

absl::StatusOr<Table> ReadDelimited(std::string_view name, std::string text, std::string_view delimiter);
absl::StatusOr<Table> ReadParquet(std::string_view name, std::string_view bytes);
absl::StatusOr<Table> ReadXls(std::string_view name, std::string_view bytes, std::string_view sheet);
absl::StatusOr<Table> ReadXlsx(std::string_view name, std::string_view bytes, std::string_view sheet);

struct SheetName {
  std::string name;
  bool hidden = false;
};

// Reads the sheet that is `wanted`, or else the only visible one that has cells.
absl::StatusOr<Table> ChooseSheet(const std::vector<SheetName>& sheets, std::string_view wanted,
                                  absl::FunctionRef<absl::StatusOr<Table>(int index)> read);

}  // namespace tundish::table_readers
