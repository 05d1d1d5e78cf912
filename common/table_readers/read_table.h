// Files to Tables. Readers only decode: what the rows and columns mean is the service's work.
#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "common/table/table.h"

namespace tundish::table_readers {

struct ReadOptions {
  // Of a text file without a byte-order mark, by any name that ICU knows. Empty: UTF-8.
  std::string encoding;
  // Of a text file: one character, or "tab". Empty: told from the rows.
  std::string delimiter;
  // Of a workbook, by name. Empty: the only visible sheet that has cells.
  std::string sheet;
};

// Reads CSV or TSV (gzipped too), .xlsx, .xls or Parquet, as the content says. `name` becomes the table's
// source. Rows without any cell are left out. Only Parquet gives named columns: any other header stays among
// the rows.
absl::StatusOr<Table> ReadTable(std::string_view name, std::string_view bytes,
                                const ReadOptions& options = {});

absl::StatusOr<Table> ReadTableFile(const std::filesystem::path& path, const ReadOptions& options = {});

// A text file that is no table, gzipped or not, as UTF-8 whose lines end in LF.
absl::StatusOr<std::string> ReadText(std::string_view name, std::string_view bytes,
                                     const ReadOptions& options = {});

absl::StatusOr<std::string> ReadTextFile(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace tundish::table_readers
