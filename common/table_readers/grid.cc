#include "common/table_readers/grid.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish::table_readers {

absl::Status Grid::Widen(int64_t width) {
  if (width <= columns_.size()) return absl::OkStatus();
  RETURN_IF_ERROR(CheckTableSize(source_rows_.size(), width, bytes_));
  columns_.resize(width);
  return absl::OkStatus();
}

absl::StatusOr<Column*> Grid::Reach(int64_t row, int64_t column, int64_t bytes) {
  const int64_t last_row = source_rows_.empty() ? 0 : source_rows_.back();
  bytes_ += bytes;
  if (row > last_row) source_rows_.push_back(row);
  if (row > last_row || bytes_ > kMaxFileBytes)
    RETURN_IF_ERROR(CheckTableSize(source_rows_.size(), columns_.size(), bytes_));
  RETURN_IF_ERROR(Widen(column + 1));
  if (row < last_row || row > INT32_MAX || column < 0 || columns_[column].size() >= source_rows_.size()) {
    return InvalidArgument("it is damaged: its cells are out of order at row ", row);
  }
  Column& cells = columns_[column];
  while (cells.size() + 1 < source_rows_.size()) cells.AddText("");
  return &cells;
}

absl::Status Grid::AddText(int64_t row, int64_t column, std::string_view text) {
  if (Trimmed(text).empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(Column* const cells, Reach(row, column, text.size()));
  cells->AddText(text);
  return absl::OkStatus();
}

absl::Status Grid::AddNumber(int64_t row, int64_t column, double number) {
  ASSIGN_OR_RETURN(Column* const cells, Reach(row, column, sizeof number));
  cells->AddNumber(number);
  return absl::OkStatus();
}

absl::StatusOr<Table> Grid::Finish(std::string_view source) && {
  for (Column& column : columns_) {
    while (column.size() < source_rows_.size()) column.AddText("");
  }
  return Table::Make(std::string(source), std::move(columns_), std::move(source_rows_));
}

}  // namespace tundish::table_readers
