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

// `inspect` sees the content piece by piece before most of it is kept, and may refuse it.
absl::StatusOr<std::string> Gunzip(
    std::string_view bytes, absl::FunctionRef<absl::Status(std::string_view piece)> inspect =
                                [](std::string_view) { return absl::OkStatus(); });

// Refuses a text that has more rows or cells, or a longer row, than ReadDelimited takes, far sooner than
// parsing it would. The first piece settles the delimiter. What is not text in a superset of ASCII passes.
class CellCounter {
 public:
  explicit CellCounter(std::string_view wanted_delimiter) : wanted_delimiter_(wanted_delimiter) {}

  absl::Status Add(std::string_view piece);

 private:
  const std::string_view wanted_delimiter_;
  // NUL if it cannot count.
  std::optional<char> delimiter_;
  int64_t quotes_ = 0, rows_ = 0, delimiters_ = 0, unbroken_bytes_ = 0;
};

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
