#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tundish/common/v1/table.pb.h"

namespace tundish {

// Cells as their file had them: text as typed, or a number where the file has types.
class Column {
 public:
  Column() = default;
  // Starts with `rows` empty cells.
  explicit Column(std::string name, int rows = 0) : name_(std::move(name)), offsets_(rows + 1) {}

  const std::string& name() const { return name_; }
  int size() const { return offsets_.size() - 1; }
  int64_t bytes() const { return bytes_.size(); }
  // The text of all cells, end to end.
  std::string_view JoinedText() const { return bytes_; }

  // A typed number reads as its shortest decimal form, and a missing cell as "".
  std::string_view Text(int row) const {
    return {bytes_.data() + offsets_[row], offsets_[row + 1] - offsets_[row]};
  }
  std::optional<double> TypedNumber(int row) const;

  void AddText(std::string_view text) {
    bytes_.append(text);
    offsets_.push_back(bytes_.size());
  }
  // NaN adds a missing cell.
  void AddNumber(double number);

 private:
  friend class Table;

  std::string name_;
  std::string bytes_;
  std::vector<uint32_t> offsets_ = {0};
  // Up to the last typed cell; NaN where a cell is not typed.
  std::vector<double> numbers_;
};

// A file's cells, or a request's rows. Its columns have one length and it is within the limits.
class Table {
 public:
  Table() = default;

  // `source_rows` may be empty, to number the rows in order.
  static absl::StatusOr<Table> Make(std::string source, std::vector<Column> columns,
                                    std::vector<int32_t> source_rows = {});
  static absl::StatusOr<Table> FromProto(const common::v1::Table& proto);

  // Adds the next part of a stream. After a failure the table must not be used.
  absl::Status Append(const common::v1::Table& part);

  // Writes rows from `begin` until `end` or about `max_bytes`, and returns the row after the last one
  // written.
  int ToProto(common::v1::Table& part, int begin = 0, int end = INT32_MAX,
              int64_t max_bytes = INT64_MAX) const;

  // The file's name, or "table".
  std::string_view source() const { return source_.empty() ? std::string_view("table") : source_; }
  int rows() const { return source_rows_.size(); }
  int width() const { return columns_.size(); }
  const Column& column(int index) const { return columns_[index]; }
  int source_row(int row) const { return source_rows_[row]; }

  // True if the columns have names, false if any header is still among the rows.
  bool named() const;
  // Without the white space around it.
  std::string_view Cell(int row, int column) const;
  int FilledCells(int row) const;
  // coils.xlsx row 214
  std::string Where(int row) const;
  // Of the cells and their row numbers.
  std::string Sha256Hex() const;

 private:
  std::string source_;
  std::vector<Column> columns_;
  std::vector<int32_t> source_rows_;
};

// The shortest decimal form.
std::string NumberText(double number);

// A float for a cell: 0.1, not 0.10000000149.
double AsWritten(float number);

// Readers call this as they go, so that a file past a limit is refused before it fills the memory.
absl::Status CheckTableSize(int64_t rows, int64_t columns, int64_t bytes);

}  // namespace tundish
