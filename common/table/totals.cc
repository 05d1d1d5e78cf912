#include "common/table/totals.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>

#include "common/base/text.h"
#include "common/table/numbers.h"

namespace tundish {
namespace {

constexpr std::string_view
    kTotals = " total totals grandtotal subtotal sum summe gesamt gesamtergebnis итого всего 合计 总计 ",
    kAverages = " average mean avg mittelwert среднее 平均 平均值 ";
// A header is among them.
constexpr int kLeastAboveTotal = 3, kLeastAboveAverage = 20;
constexpr int kMostClosingRows = 4;

bool IsOneOf(std::string_view words, std::string_view cell) {
  return !cell.empty() && cell.size() <= 20 && !absl::ascii_isdigit(cell.back()) &&
         absl::StrContains(words, absl::StrCat(" ", Squeezed(cell), " "));
}

// The cell that makes `row` one of totals or averages.
std::optional<std::string_view> SummingWord(const Table& table, int row) {
  int first = 0;
  while (first < std::min(table.width(), 3) && table.Cell(row, first).empty()) ++first;
  if (first == std::min(table.width(), 3) || !NamesTotalOrAverage(table.Cell(row, first)))
    return std::nullopt;
  bool has_number = false;
  for (int c = first + 1; c < table.width(); ++c) {
    const std::string_view cell = table.Cell(row, c);
    // A formula over words gives an error such as #DIV/0!.
    if (MeansMissing(cell) || cell.starts_with('#')) continue;
    if (!table.column(c).TypedNumber(row) &&
        Plain(cell).find_first_not_of("0123456789.,+-% '") != std::string::npos)
      return std::nullopt;
    has_number = true;
  }
  const std::string_view word = table.Cell(row, first);
  for (int above = 0; has_number && above < row; ++above) {
    if (absl::EqualsIgnoreCase(table.Cell(above, first), word)) return std::nullopt;
  }
  return has_number ? std::optional(word) : std::nullopt;
}

absl::StatusOr<Table> FirstRows(const Table& table, int rows) {
  std::vector<Column> columns;
  for (int c = 0; c < table.width(); ++c) {
    const Column& whole = table.column(c);
    Column& cut = columns.emplace_back(whole.name());
    for (int row = 0; row < rows; ++row) {
      const std::optional<double> number = whole.TypedNumber(row);
      number ? cut.AddNumber(*number) : cut.AddText(whole.Text(row));
    }
  }
  std::vector<int32_t> source_rows(rows);
  for (int row = 0; row < rows; ++row) source_rows[row] = table.source_row(row);
  return Table::Make(std::string(table.source()), std::move(columns), std::move(source_rows));
}

}  // namespace

bool NamesTotalOrAverage(std::string_view cell) { return IsOneOf(kTotals, cell) || IsOneOf(kAverages, cell); }

absl::StatusOr<Table> WithoutClosingTotals(Table table) {
  int rows = table.rows();
  bool has_total = false;
  for (; rows > kLeastAboveTotal && table.rows() - rows < kMostClosingRows; --rows) {
    const std::optional<std::string_view> word = SummingWord(table, rows - 1);
    if (!word) break;
    has_total = has_total || IsOneOf(kTotals, *word);
  }
  if (rows == table.rows() || (!has_total && rows <= kLeastAboveAverage)) return table;
  return FirstRows(table, rows);
}

}  // namespace tundish
