// CSV and TSV. Arrow splits the text; this file settles how, and keeps the rows that Arrow would drop or
// swallow.
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <arrow/csv/options.h>
#include <arrow/csv/parser.h>

#include <algorithm>
#include <deque>
#include <map>

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/table/csv_writer.h"
#include "common/table_readers/arrow_status.h"
#include "common/table_readers/formats.h"
#include "common/table_readers/grid.h"

namespace tundish::table_readers {
namespace {

using Cells = std::span<const std::string_view>;
using RowReader = absl::FunctionRef<absl::Status(int64_t row, Cells)>;

constexpr size_t kWindowBytes = 1 << 20;

struct Dialect {
  char delimiter;
  bool quoting = true;
  // Cells in most rows; -1 takes the first row's.
  int width = -1;
};

// Where a quoted cell starts that never ends, or ends in the middle of its text.
std::optional<size_t> FindStrayQuote(std::string_view text, char delimiter) {
  const auto is_border = [&](char c) { return c == delimiter || c == '\n' || c == '\r'; };
  for (size_t open = text.find('"'); open != std::string_view::npos; open = text.find('"', open + 1)) {
    if (open > 0 && !is_border(text[open - 1])) continue;
    size_t close = text.find('"', open + 1);
    while (close != std::string_view::npos && text.substr(close + 1).starts_with('"'))
      close = text.find('"', close + 2);
    if (close == std::string_view::npos) return open;
    const size_t after = text.find_first_not_of(' ', close + 1);
    if (after != std::string_view::npos && !is_border(text[after])) return open;
    open = close;
  }
  return std::nullopt;
}

// Reads the whole rows at the start of `text`, counts them in `next_row`, and returns their length.
absl::StatusOr<uint32_t> ParseWindow(std::string_view text, const Dialect& dialect, int64_t& next_row,
                                     RowReader read) {
  std::deque<std::pair<int64_t, std::string>> ragged;
  auto options = arrow::csv::ParseOptions::Defaults();
  options.delimiter = dialect.delimiter;
  options.quoting = dialect.quoting;
  options.newlines_in_values = true;
  options.ignore_empty_lines = false;
  options.invalid_row_handler = [&](const arrow::csv::InvalidRow& row) {
    ragged.emplace_back(row.number, absl::StrCat(row.text, "\n"));
    return arrow::csv::InvalidRowResult::Skip;
  };
  // Arrow sets room aside for every cell of as many rows as it may read.
  const int max_rows = dialect.width < 0 ? 1 : std::max(1, (1 << 18) / dialect.width);
  arrow::csv::BlockParser parser(options, dialect.width, next_row, max_rows);
  uint32_t used = 0;
  RETURN_IF_ERROR(FromArrow(parser.Parse(text, &used)));

  const int width = std::max(parser.num_cols(), 0);
  std::vector<std::string_view> cells(parser.num_rows() * width);
  for (int column = 0; column < width && parser.num_rows() > 0; ++column) {
    size_t place = column;
    RETURN_IF_ERROR(FromArrow(parser.VisitColumn(column, [&](const uint8_t* data, uint32_t size, bool) {
      cells[std::exchange(place, place + width)] = {reinterpret_cast<const char*>(data), size};
      return arrow::Status::OK();
    })));
  }
  for (Cells rest = cells; !rest.empty() || !ragged.empty();) {
    if (!ragged.empty() && (ragged.front().first <= next_row || rest.empty())) {
      RETURN_IF_ERROR(
          ParseWindow(ragged.front().second, {dialect.delimiter, dialect.quoting}, next_row, read).status());
      ragged.pop_front();
    } else {
      RETURN_IF_ERROR(read(next_row++, rest.first(width)));
      rest = rest.subspan(width);
    }
  }
  return used;
}

// `text` ends with a line break. A window that ended between CR and LF would add a row.
std::string_view Window(std::string_view text, size_t bytes) {
  return text.substr(0, text.substr(0, bytes).ends_with('\r') ? bytes + 1 : bytes);
}

// How well a delimiter explains the first rows.
struct Fit {
  // Share of the rows below any title that have the usual number of cells.
  double regularity = 0;
  int split_rows = 0;
  int usual_width = 1;
};

Fit FitOf(std::string_view text, char delimiter) {
  std::map<int, int> rows_by_width;
  int title_rows = 0;
  int body_rows = 0;
  Fit fit;
  const auto count = [&](int64_t, Cells cells) {
    if (std::ranges::all_of(cells, [](std::string_view cell) { return Trimmed(cell).empty(); }))
      return absl::OkStatus();
    ++(cells.size() == 1 && body_rows == 0 ? title_rows : body_rows);
    if (cells.size() > 1) ++rows_by_width[cells.size()], ++fit.split_rows;
    return absl::OkStatus();
  };
  int64_t row = 1;
  text = Window(text, (128 << 10) + std::min(text.find_first_of("\r\n"), kMaxRowBytes));
  while (row <= 200) {
    const uint32_t used = ParseWindow(text, {delimiter, delimiter != '\t'}, row, count).value_or(0);
    if (used == 0) break;
    text.remove_prefix(used);
  }
  if (rows_by_width.empty()) return fit;
  const auto& [width, rows] =
      *std::ranges::max_element(rows_by_width, {}, [](const auto& entry) { return entry.second; });
  fit.usual_width = width;
  // What splits only the last few rows has not found a long title.
  const int judged_rows = title_rows >= body_rows ? title_rows + body_rows : body_rows;
  // A row that lacks its last cells counts half.
  fit.regularity = (rows + fit.split_rows) / (2.0 * judged_rows);
  return fit;
}

Dialect ChooseDialect(std::string_view text, std::string_view candidates) {
  Dialect dialect{.delimiter = candidates[0], .width = 1};
  // Below this, the text is one column whose cells hold a delimiter now and then.
  Fit best{.regularity = candidates.size() == 1 ? 0 : 0.3};
  for (const char delimiter : candidates) {
    const Fit fit = FitOf(text, delimiter);
    // Tabs are rare inside cells, and commas are not.
    const double handicap = dialect.delimiter == '\t' && best.split_rows >= fit.split_rows ? 0.2 : 0;
    if (std::pair(fit.regularity - handicap, fit.split_rows) <= std::pair(best.regularity, best.split_rows))
      continue;
    best = fit;
    dialect = {.delimiter = delimiter, .width = fit.usual_width};
  }
  return dialect;
}

// Empty rows and cells take no room, but they take time. Some programs write an empty row after each.
absl::Status CheckEffort(int64_t rows, int64_t cells) {
  if (rows > 2 * kMaxRows) return CheckTableSize(rows, 0, 0);
  return cells > kMaxCells ? InvalidArgument("a table can have at most 500 million cells, empty ones too")
                           : absl::OkStatus();
}

// Exports write ="007" so that Excel keeps the zeros.
std::string_view Unguarded(std::string_view cell) {
  const bool is_literal = cell.starts_with("=\"") && cell.find('"', 2) == cell.size() - 1;
  return is_literal ? cell.substr(2, cell.size() - 3) : WithoutFormulaGuard(cell);
}

// Takes Excel's line that names the delimiter off `text`, as Excel does not show it as a row.
absl::StatusOr<Dialect> TakeDialect(std::string_view& text, std::string_view delimiter) {
  if (delimiter == "tab" || delimiter == "\\t") delimiter = "\t";
  if (delimiter.size() > 1 || delimiter.find_first_of("\"\r\n") != std::string_view::npos) {
    return InvalidArgument(Quoted(delimiter), " cannot separate cells; give one character, or \"tab\"");
  }
  if (absl::StartsWithIgnoreCase(text, "sep=") && text.find_first_of("\r\n") == 5) {
    if (delimiter.empty()) delimiter = text.substr(4, 1);
    text.remove_prefix(text.substr(5).starts_with("\r\n") ? 7 : 6);
  }
  return ChooseDialect(text, delimiter.empty() ? "\t;,|" : delimiter);
}

}  // namespace

absl::Status CellCounter::Add(std::string_view piece) {
  if (!delimiter_) {
    ASSIGN_OR_RETURN(const Dialect dialect, TakeDialect(piece, wanted_delimiter_));
    delimiter_ = absl::StrContains(piece.substr(0, kWindowBytes), '\0') ? '\0' : dialect.delimiter;
  }
  const char delimiter = *delimiter_;
  if (delimiter == '\0') return absl::OkStatus();
  for (; !piece.empty(); piece.remove_prefix(std::min(piece.size(), kWindowBytes))) {
    const std::string_view window = piece.substr(0, kWindowBytes);
    const bool ends_a_row = absl::StrContains(window, '\n') || absl::StrContains(window, '\r');
    unbroken_bytes_ = ends_a_row ? 0 : unbroken_bytes_ + window.size();
    if (unbroken_bytes_ > kMaxRowBytes) return InvalidArgument("it is past the limit of 16 MiB a row");
    // A quote stands before each part but the first.
    --quotes_;
    for (const std::string_view part : absl::StrSplit(window, '"')) {
      if (++quotes_ % 2 == 1) continue;
      rows_ += std::ranges::count(part, '\n');
      delimiters_ += std::ranges::count(part, delimiter);
    }
    RETURN_IF_ERROR(CheckEffort(rows_, rows_ + delimiters_));
  }
  return absl::OkStatus();
}

absl::StatusOr<Table> ReadDelimited(std::string_view name, std::string text, std::string_view delimiter) {
  if (!text.ends_with('\n')) text += '\n';
  if (text.size() > 2 * kMaxRows) RETURN_IF_ERROR(CellCounter(delimiter).Add(text));
  std::string_view rest = text;
  ASSIGN_OR_RETURN(Dialect dialect, TakeDialect(rest, delimiter));
  if (const std::optional<size_t> stray = FindStrayQuote(rest, dialect.delimiter)) {
    // Excel quotes cells in TSV too, but most programs write them as they are.
    dialect.quoting = false;
    if (dialect.delimiter != '\t') {
      return InvalidArgument(
          "line ", 1 + std::ranges::count(rest.substr(0, *stray), '\n'),
          " has a cell that starts with a quote and does not end with one; close the quote, and write "
          "a quote inside a quoted cell twice");
    }
  }

  Grid grid;
  // Excel writes empty cells up to its last column if any format reaches that far.
  if (dialect.width <= kMaxColumns) RETURN_IF_ERROR(grid.Widen(dialect.width));
  int64_t cells_read = 0;
  const auto add = [&](int64_t row, Cells cells) -> absl::Status {
    RETURN_IF_ERROR(CheckEffort(row, cells_read += cells.size()));
    for (size_t column = 0; column < cells.size(); ++column)
      RETURN_IF_ERROR(grid.AddText(row, column, Unguarded(cells[column])));
    return absl::OkStatus();
  };
  int64_t row = 1;
  for (size_t bytes = kWindowBytes; !rest.empty();) {
    if (bytes > kMaxRowBytes) return InvalidArgument("row ", row, " is past the limit of 16 MiB a row");
    ASSIGN_OR_RETURN(const uint32_t used, ParseWindow(Window(rest, bytes), dialect, row, add));
    rest.remove_prefix(used);
    bytes = used == 0 ? 2 * bytes : kWindowBytes;
  }
  return std::move(grid).Finish(name);
}

}  // namespace tundish::table_readers
