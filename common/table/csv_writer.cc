#include "common/table/csv_writer.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

namespace tundish {
namespace {

// Apostrophes already in front count too, or taking the guard off would take one of the user's.
bool NeedsGuard(std::string_view text) {
  const size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos && absl::StrContains("=+-@\t\r", text[first]);
}

void AppendText(std::string_view text, std::string& csv) {
  const std::string_view guard = NeedsGuard(text) ? "'" : "";
  // Semicolons and tabs separate cells for some spreadsheets.
  if (text.find_first_of(",;\t\"\r\n") == std::string_view::npos) {
    absl::StrAppend(&csv, guard, text);
  } else {
    absl::StrAppend(&csv, "\"", guard, absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
  }
}

}  // namespace

std::string ToCsv(const Table& table) {
  std::string csv;
  for (int row = -1; row < table.rows(); ++row) {
    for (int c = 0; c < table.width(); ++c) {
      const Column& column = table.column(c);
      if (c > 0) csv += ',';
      if (row >= 0 && column.TypedNumber(row)) {
        csv += column.Text(row);
      } else {
        AppendText(row < 0 ? column.name() : column.Text(row), csv);
      }
    }
    csv += '\n';
  }
  return csv;
}

std::string_view WithoutFormulaGuard(std::string_view cell) {
  return cell.starts_with('\'') && NeedsGuard(cell) ? cell.substr(1) : cell;
}

}  // namespace tundish
