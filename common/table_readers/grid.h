#pragma once

#include <absl/status/statusor.h>

#include <map>
#include <string>
#include <vector>

#include "common/table/table.h"

namespace tundish::table_readers {

// Collects a sheet's cells, row by row, and keeps within the limits as it does.
class Grid {
 public:
  // `row` counts from 1 and `column` from 0. A blank cell makes no row.
  absl::Status AddText(int64_t row, int64_t column, std::string_view text);
  absl::Status AddNumber(int64_t row, int64_t column, double number);

  // Gives a cell, which has been added, to the rows below it that have other cells.
  void MergeDown(int64_t row, int64_t column, int64_t last_row);

  // Keeps columns that have no cell at all.
  absl::Status Widen(int64_t width);

  absl::StatusOr<Table> Finish(std::string_view source) &&;

 private:
  // Fills the column with empty cells up to this row.
  absl::StatusOr<Column*> Reach(int64_t row, int64_t column, int64_t bytes);

  // By the place of a merged cell in its column: the last row that it covers.
  using Merges = std::map<int, int64_t>;
  absl::StatusOr<Column> Unmerged(const Column& column, const Merges& merges);

  std::vector<Column> columns_;
  std::map<int, Merges> merges_;
  std::vector<int32_t> source_rows_;
  int64_t bytes_ = 0;
};

}  // namespace tundish::table_readers
