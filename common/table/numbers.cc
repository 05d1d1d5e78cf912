#include "common/table/numbers.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish {
namespace {

// 12 345 678: up to three digits that do not start with 0, then threes.
bool IsGrouped(std::string_view whole, char separator) {
  const std::vector<std::string_view> groups = absl::StrSplit(whole, separator);
  return !groups[0].empty() && groups[0].size() <= 3 && groups[0][0] != '0' &&
         std::all_of(groups.begin() + 1, groups.end(),
                     [](std::string_view group) { return group.size() == 3; });
}

// The cell's value if `mark` is its decimal mark.
std::optional<double> Parse(std::string_view cell, char mark) {
  double value = 0;
  if (mark == '.' && !cell.empty() && absl::ascii_isdigit(cell[0])) {
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    if (error == std::errc() && end == cell.data() + cell.size()) return value;
  }
  const std::string plain = Plain(cell);
  cell = plain;
  const char grouping = mark == '.' ? ',' : '.';
  const bool percent = absl::ConsumeSuffix(&cell, "%");
  const bool negative = absl::ConsumePrefix(&cell, "-") || absl::ConsumePrefix(&cell, "−") ||
                        // As SAP exports them.
                        (!cell.starts_with('+') && absl::ConsumeSuffix(&cell, "-"));
  if (!negative) absl::ConsumePrefix(&cell, "+");
  cell = Trimmed(cell);
  if (cell.empty() || !(absl::ascii_isdigit(cell[0]) || cell[0] == mark)) return std::nullopt;

  const std::string_view separator(&grouping, 1);
  std::string text(cell);
  if (cell.find_first_not_of("0123456789.,") != std::string_view::npos) {
    absl::StrReplaceAll({{" ", separator}, {"'", separator}, {"’", separator}}, &text);
  }
  if (absl::StrContains(text, grouping)) {
    const size_t point = std::min(text.find(mark), text.size());
    if (text.rfind(grouping) > point || !IsGrouped(std::string_view(text).substr(0, point), grouping))
      return std::nullopt;
    std::erase(text, grouping);
  }
  std::ranges::replace(text, mark, '.');
  if (!absl::SimpleAtod(text, &value) || !std::isfinite(value)) return std::nullopt;
  return (negative ? -value : value) / (percent ? 100 : 1);
}

// Cells that are numbers under one decimal mark only.
struct Evidence {
  int point = 0;
  int comma = 0;
  bool any_mark = false;

  void Add(const Table& table, int column, int first_row, int end_row) {
    constexpr int kEnough = 200;
    for (int row = first_row; row < end_row && point + comma < kEnough; ++row) {
      const std::string_view cell = table.Cell(row, column);
      if (table.column(column).TypedNumber(row) || Plain(cell).find_first_of(".,") == std::string::npos)
        continue;
      any_mark = true;
      const bool by_point = Parse(cell, '.').has_value();
      if (by_point != Parse(cell, ',').has_value()) ++(by_point ? point : comma);
    }
  }

  // 0 if there is none, or some for each.
  char Mark() const { return (point > 0) == (comma > 0) ? 0 : (point > 0 ? '.' : ','); }
};

char DecimalMark(const Table& table, int column, int first_row) {
  constexpr int kSampleRows = 1000;
  Evidence evidence;
  evidence.Add(table, column, first_row, table.rows());
  if (!evidence.any_mark) return '.';
  if (evidence.point + evidence.comma > 0) return evidence.Mark();
  for (int c = 0; c < table.width(); ++c)
    evidence.Add(table, c, first_row, std::min(table.rows(), first_row + kSampleRows));
  return evidence.comma == 0 && evidence.point == 0 ? '?' : evidence.Mark();
}

}  // namespace

bool MeansMissing(std::string_view cell) {
  constexpr std::array<std::string_view, 13> kWords = {"",    "-",    "--",   "–",   "—",    "?",   "na",
                                                       "n/a", "#n/a", "n.a.", "nan", "null", "none"};
  return std::ranges::any_of(kWords,
                             [&](std::string_view word) { return absl::EqualsIgnoreCase(cell, word); });
}

absl::StatusOr<NumberColumn> ParseNumbers(const Table& table, int column, int first_row) {
  // '?': no cell speaks for either mark. 0: cells speak for both.
  const char mark = DecimalMark(table, column, first_row);
  NumberColumn result{.values = std::vector<double>(table.rows(), NAN)};
  for (int row = first_row; row < table.rows(); ++row) {
    const std::string_view cell = table.Cell(row, column);
    std::optional<double> value = table.column(column).TypedNumber(row);
    if (!value && MeansMissing(cell)) continue;
    if (!value) value = Parse(cell, mark == ',' ? ',' : '.');
    if (!table.column(column).TypedNumber(row) &&
        (mark == 0 || (mark == '?' && absl::StrContains(cell, ',')))) {
      const std::optional<double> by_comma = Parse(cell, ',');
      if (value && by_comma && *value != *by_comma) {
        return InvalidArgument(table.Where(row), ", column ", column + 1, ": ", Quoted(cell), " could be ",
                               *value, " or ", *by_comma,
                               "; write the column with decimal points and no thousands separators");
      }
      if (!value) value = by_comma;
    }
    if (value && std::isfinite(*value)) {
      result.values[row] = *value;
    } else {
      result.unreadable_rows.push_back(row);
    }
  }
  return result;
}

}  // namespace tundish
