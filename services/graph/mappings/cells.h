// From a sheet's cells to the names in them.
#pragma once

#include <absl/container/inlined_vector.h>

#include <optional>
#include <string>
#include <vector>

#include "common/table/table.h"

namespace tundish::graph {

// What people put in a sheet's cell when they have nothing to say.
bool IsPlaceholder(std::string_view cell);

// The distinct items that a cell lists, without their bullets and numbers. Nothing inside brackets separates,
// nor does a comma between digits. Without `separators`, semicolons and bars do; line breaks always do.
std::vector<std::string> SplitList(std::string_view cell, std::string_view separators);

// How the cells of one column are read.
struct CellRule {
  int column = 0;
  bool split = false;
  std::string separators;
  bool ditto = false;
  std::string prefix;
  std::optional<int> within;
};

// Walks down a sheet. The table and the rules must outlive it.
class RowCells {
 public:
  using Names = absl::InlinedVector<std::string_view, 2>;

  RowCells(const Table& table, const std::vector<CellRule>& rules, bool skips_placeholders);

  // Rows come in order. What the other methods return is valid until the next call.
  void MoveTo(int row);

  // As written, or as in the rows above.
  std::string_view Cell(int column) const;
  Names NamesIn(int column) const;

 private:
  struct Ruled {
    std::string_view cell;
    std::vector<std::string> names;
  };

  bool IsBlank(std::string_view cell) const {
    return skips_placeholders_ ? IsPlaceholder(cell) : cell.empty();
  }

  const Table& table_;
  const std::vector<CellRule>& rules_;
  const bool skips_placeholders_;
  int row_ = 0;
  // By column.
  std::vector<std::optional<Ruled>> ruled_;
};

}  // namespace tundish::graph
