#include "common/table_readers/grid.h"

#include <algorithm>

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/table/totals.h"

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
  if (const absl::Status fits = Widen(column + 1); !fits.ok())
    return WithContext(fits, absl::StrCat("row ", row, " has a cell in column ", column + 1));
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

void Grid::MergeDown(int64_t row, int64_t column, int64_t last_row) {
  const auto top = std::ranges::lower_bound(source_rows_, row);
  if (last_row > row && column >= 0 && column < columns_.size() && top != source_rows_.end() && *top == row)
    merges_[column][top - source_rows_.begin()] = last_row;
}

absl::StatusOr<Column> Grid::Unmerged(const Column& column, const Merges& merges) {
  Column filled;
  std::pair<int, int64_t> merge;
  for (int row = 0; row < column.size(); ++row) {
    if (const auto starts = merges.find(row); starts != merges.end()) merge = *starts;
    const int from = source_rows_[row] <= merge.second && column.Text(row).empty() ? merge.first : row;
    if (from != row) RETURN_IF_ERROR(CheckTableSize(0, 0, bytes_ += column.Text(from).size()));
    const std::optional<double> number = column.TypedNumber(from);
    number ? filled.AddNumber(*number) : filled.AddText(column.Text(from));
  }
  return filled;
}

absl::StatusOr<Table> Grid::Finish(std::string_view source) && {
  for (Column& column : columns_) {
    while (column.size() < source_rows_.size()) column.AddText("");
  }
  for (const auto& [column, merges] : merges_) {
    ASSIGN_OR_RETURN(columns_[column], Unmerged(columns_[column], merges));
  }
  ASSIGN_OR_RETURN(Table table,
                   Table::Make(std::string(source), std::move(columns_), std::move(source_rows_)));
  return WithoutClosingTotals(std::move(table));
}

}  // namespace tundish::table_readers
