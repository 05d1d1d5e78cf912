#include "common/table/header.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/table/numbers.h"

namespace tundish {
namespace {

constexpr int kTopRows = 20;

bool IsBracketed(std::string_view cell) {
  return (cell.starts_with('[') && cell.ends_with(']')) || (cell.starts_with('(') && cell.ends_with(')'));
}

// A database's client draws a line below the header.
bool IsUnderline(std::string_view cell) {
  return cell.size() > 2 && cell.find_first_not_of('-') == std::string_view::npos;
}

bool StartsAsANumber(std::string_view cell) { return cell.find_first_of("0123456789") <= 1; }

// Usual units or any in brackets, with dashes or nothing for the columns that have none.
bool IsUnitsRow(const Table& table, int row) {
  int filled = 0;
  bool any_marked = false;
  for (int c = 0; c < table.width(); ++c) {
    const std::string_view cell = table.Cell(row, c);
    // A header cell that is merged over both rows comes twice.
    if (cell.empty() || cell == table.Cell(row - 1, c)) continue;
    const bool is_marked = IsBracketed(cell) || IsUnderline(cell);
    if (cell != "-" && cell != "--" && !is_marked && !IsUnit(cell)) return false;
    ++filled;
    any_marked = any_marked || is_marked;
  }
  // "C" and "N" may be names, unless they stand above numbers.
  int numbers_below = 0;
  for (int c = 0; row + 1 < table.rows() && c < table.width(); ++c)
    numbers_below += IsUnit(table.Cell(row, c)) && StartsAsANumber(table.Cell(row + 1, c)) ? 1 : 0;
  return filled > 0 && (any_marked || numbers_below > 0);
}

Header HeaderAt(const Table& table, int row) {
  Header header{.first_data_row = row + 1, .row = row};
  for (int c = 0; c < table.width(); ++c) header.names.emplace_back(table.Cell(row, c));
  if (row + 1 < table.rows() && IsUnitsRow(table, row + 1)) ++header.first_data_row;
  return header;
}

// A row that names groups of columns, as "Chemistry" does C and Mn, leaves some columns of numbers to the
// next.
bool NamesGroups(const Table& table, int row) {
  if (row < 0 || row + 2 >= table.rows() || table.FilledCells(row) < 2) return false;
  const int data = std::min(HeaderAt(table, row + 1).first_data_row, table.rows() - 1);
  bool leaves_some = false;
  for (int c = 0; c < table.width(); ++c) {
    const std::string_view below = table.Cell(row + 1, c);
    if (!below.empty() && absl::ascii_isdigit(below[0])) return false;
    leaves_some = leaves_some || (table.Cell(row, c).empty() && !MeansMissing(below) &&
                                  !StartsAsANumber(below) && StartsAsANumber(table.Cell(data, c)));
  }
  return leaves_some && table.source_row(row + 1) == table.source_row(row) + 1;
}

// A column has its own name. It takes its group's too if it has none, or one that another column has.
Header HeaderBelowGroups(const Table& table, int row) {
  Header header = HeaderAt(table, row + 1);
  const std::vector<std::string> own = header.names;
  std::string_view group;
  for (int c = 0; c < table.width(); ++c) {
    if (!table.Cell(row, c).empty()) group = table.Cell(row, c);
    if (own[c].empty()) {
      header.names[c] = table.Cell(row, c);
    } else if (std::ranges::count(own, own[c]) > 1) {
      header.names[c] = Trimmed(absl::StrCat(group, " ", own[c]));
    }
  }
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

bool IsUnit(std::string_view text) {
  constexpr std::string_view kUnits =
      " % wt% mass% ppm μm mm cm m mm2 s sec min h g kg t N kN MPa GPa N/mm2 ksi bar kPa J HV HB HRC °C °F K "
      "C degC °C/s K/s m/s "
      "m/min km/h rpm Hz V kW kWh l ml l/min m3/h мм МПа °С ";
  return !text.empty() && !absl::StrContains(text, ' ') &&
         absl::StrContains(kUnits, absl::StrCat(" ", Plain(text), " "));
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
  if (!table.named() && table.rows() > 0) {
    const int first = FirstRowBelowTitle(table);
    for (const int groups : {first, first - 1}) {
      if (NamesGroups(table, groups)) return HeaderBelowGroups(table, groups);
    }
    return HeaderAt(table, first);
  }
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
