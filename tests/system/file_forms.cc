#include "tests/system/file_forms.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/time/time.h>

#include "tests/support/saved_files.h"

namespace tundish::test {
namespace {

constexpr char kByteOrderMark[] = "\xEF\xBB\xBF";

struct Cell {
  explicit Cell(std::string_view clean) : text(clean) {
    double number = 0;
    // 007 is an identifier.
    is_number = absl::SimpleAtod(text, &number) && !(text.size() > 1 && text[0] == '0' && text[1] != '.');
    is_time = absl::ParseTime("%Y-%m-%d %H:%M", text, &time, nullptr);
  }

  std::string WithTimesAs(const char* format) const {
    return is_time ? absl::FormatTime(format, time, absl::UTCTimeZone()) : text;
  }

  std::string text;
  bool is_number = false;
  bool is_time = false;
  absl::Time time;
};

struct Style {
  std::string title;
  std::string row_start;
  std::string delimiter;
  std::string row_end;
  std::string blank_row;
  bool upper_case_header = false;
  std::string (*spell)(const Cell&);
};

std::string Saved(std::string_view csv, const Style& style) {
  std::string saved = style.title;
  for (int row = 0; const std::string_view line : absl::StrSplit(csv, '\n', absl::SkipEmpty())) {
    std::vector<std::string> cells = absl::StrSplit(line, ',');
    for (std::string& cell : cells)
      cell = style.spell(Cell(row == 0 && style.upper_case_header ? absl::AsciiStrToUpper(cell) : cell));
    absl::StrAppend(&saved, style.row_start, absl::StrJoin(cells, style.delimiter), style.row_end,
                    row++ % 7 == 1 ? style.blank_row : "");
  }
  return saved + style.blank_row;
}

std::string InGerman(const Cell& cell) {
  return cell.is_number ? absl::StrReplaceAll(cell.text, {{".", ","}}) : cell.WithTimesAs("%d.%m.%Y %H:%M");
}

std::string InAmerican(const Cell& cell) { return " " + cell.WithTimesAs("%m/%d/%Y %I:%M %p") + "\u00A0"; }

std::string InQuotes(const Cell& cell) { return '"' + cell.WithTimesAs("%Y-%m-%dT%H:%M:%SZ") + '"'; }

std::string InXml(const Cell& cell) {
  if (cell.is_time)
    return absl::StrFormat(R"(<c s="1"><v>%.17g</v></c>)",
                           25'569 + absl::ToUnixSeconds(cell.time) / 86'400.0);
  return cell.is_number ? "<c><v>" + cell.text + "</v></c>"
                        : R"(<c t="inlineStr"><is><t>)" + cell.text + "</t></is></c>";
}

}  // namespace

std::vector<Form> TableForms(std::string_view csv) {
  const std::string title = "<row>" + InXml(Cell("Report, March")) + R"(</row><row r="3"/>)";
  const bool has_rows_to_sum = std::ranges::count(csv, '\n') >= 3;
  return {{"German Excel's CSV, with a title and a total",
           Encoded(Saved(csv, {"Prüfbericht März;;\r\n;;\r\n", "", ";", "\r\n", ";;\r\n", false, InGerman}) +
                       (has_rows_to_sum ? "Summe;;1234,5\r\n" : ""),
                   "windows-1252"),
           "windows-1252"},
          {"American Excel's Unicode text, typed loosely",
           Encoded(Saved(csv, {"", "", "\t", "\t\r\n", "\r\n", true, InAmerican}), "UTF-16")},
          {"a gzipped export with quotes, a byte-order mark and CR",
           Gzip({Saved(csv, {kByteOrderMark, "", ",", "\r", "", false, InQuotes})})},
          {"a workbook with a title, a margin and an empty sheet",
           Xlsx({{}, {Saved(csv, {title, "<row><c/>", "", "</row>", "<row/>", true, InXml})}})}};
}

std::vector<Form> TextForms(std::string_view text) {
  const auto ended = [&](std::string_view end) { return absl::StrReplaceAll(text, {{"\n", end}}); };
  return {{"Notepad's UTF-8", kByteOrderMark + ended(" \r\n") + "\r\n"},
          {"PowerShell's UTF-16", Encoded("\r\n" + ended("\r\n"), "UTF-16")},
          {"windows-1252 with CR", Encoded(ended("\r"), "windows-1252"), "windows-1252"}};
}

}  // namespace tundish::test
