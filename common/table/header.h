// Finding the header in a sheet as people save it.
#pragma once

#include <absl/status/statusor.h>
#include <absl/types/span.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/table/table.h"

namespace tundish {

// A table's column names and where its data starts.
struct Header {
  std::vector<std::string> names;
  // The rows before this are titles, the header and its units.
  int first_data_row = 0;
  // The row that holds the names, if one does.
  std::optional<int> row;

  // The column with any of these names, whatever its case, spaces and accents. Earlier names win.
  std::optional<int> Find(absl::Span<const std::string_view> any_of) const;
  // The one column called `name`, or an error that lists the columns.
  absl::StatusOr<int> Require(std::string_view name) const;
};

// "mm", "°C", "MPa" and the like.
bool IsUnit(std::string_view text);

// The first row below any title. A title fills one cell, or less than half as many as the rows below it.
int FirstRowBelowTitle(const Table& table);

// The table's own column names if it has them, else its first row below any title.
Header ReadHeader(const Table& table);

// The first of the top rows that `fits` accepts as the header, which finds one below a title of any shape.
std::optional<Header> FindHeader(const Table& table, absl::FunctionRef<bool(const Header&)> fits);

}  // namespace tundish
