#include "common/table/header.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish {
namespace {

constexpr int kTopRows = 20;

bool IsBracketed(std::string_view cell) {
  return (cell.starts_with('[') && cell.ends_with(']')) || (cell.starts_with('(') && cell.ends_with(')'));
}

// Units in brackets, with dashes or nothing for the columns that have none.
bool IsUnitsRow(const Table& table, int row) {
  bool any = false;
  for (int c = 0; c < table.width(); ++c) {
    const std::string_view cell = table.Cell(row, c);
    // A header cell that is merged over both rows comes twice.
    if (cell.empty() || cell == table.Cell(row - 1, c)) continue;
    if (cell != "-" && !IsBracketed(cell)) return false;
    any = true;
  }
  return any;
}

Header HeaderAt(const Table& table, int row) {
  Header header{.first_data_row = row + 1, .row = row};
  for (int c = 0; c < table.width(); ++c) header.names.emplace_back(table.Cell(row, c));
  if (row + 1 < table.rows() && IsUnitsRow(table, row + 1)) ++header.first_data_row;
  return header;
}

}  // namespace

std::optional<int> Header::Find(absl::Span<const std::string_view> any_of) const {
  std::vector<std::string> keys;
  std::ranges::transform(names, std::back_inserter(keys), Squeezed);
  for (const std::string_view name : any_of) {
    if (const auto found = std::ranges::find(keys, Squeezed(name)); found != keys.end())
      return found - keys.begin();
  }
  return std::nullopt;
}

absl::StatusOr<int> Header::Require(std::string_view name) const {
  if (std::ranges::count(names, name) == 1) return std::ranges::find(names, name) - names.begin();
  const std::string key = Squeezed(name);
  const auto matches = std::ranges::count(names, key, Squeezed);
  if (matches == 1) return *Find({name});
  if (matches > 1)
    return InvalidArgument(matches, " columns are called ", Quoted(name), "; give each its own name");
  return InvalidArgument("no column ", Quoted(name), "; there are: ", ListChoices(names));
}

int FirstRowBelowTitle(const Table& table) {
  const int top = std::min(table.rows(), kTopRows);
  int widest = 0;
  for (int row = 0; row < top; ++row) widest = std::max(widest, table.FilledCells(row));
  for (int row = 0; row < top; ++row) {
    const int filled = table.FilledCells(row);
    if (filled == widest || (filled > 1 && 2 * filled >= widest)) return row;
  }
  return 0;
}

Header ReadHeader(const Table& table) {
  if (!table.named() && table.rows() > 0) return HeaderAt(table, FirstRowBelowTitle(table));
  Header header;
  for (int c = 0; c < table.width(); ++c) header.names.emplace_back(Trimmed(table.column(c).name()));
  return header;
}

std::optional<Header> FindHeader(const Table& table, absl::FunctionRef<bool(const Header&)> fits) {
  if (table.named()) {
    Header header = ReadHeader(table);
    return fits(header) ? std::optional(header) : std::nullopt;
  }
  for (int row = 0; row < std::min(table.rows(), kTopRows); ++row) {
    if (Header header = HeaderAt(table, row); fits(header)) return header;
  }
  return std::nullopt;
}

}  // namespace tundish
