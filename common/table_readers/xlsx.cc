#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>

#include <map>

#include "common/base/status.h"
#include "common/table_readers/formats.h"
#include "common/table_readers/grid.h"
#include "common/table_readers/xlsx_styles.h"
#include "common/table_readers/xml_package.h"

namespace tundish::table_readers {
namespace {

struct Place {
  int64_t row = 0;
  int64_t column = -1;

  auto operator<=>(const Place&) const = default;
};

// "B7" is row 7, column 1.
Place PlaceOf(std::string_view reference) {
  Place place;
  for (int letters = 0; letters < 4 && !reference.empty() && absl::ascii_isupper(reference[0]); ++letters) {
    place.column = 26 * (place.column + 1) + (reference[0] - 'A');
    reference.remove_prefix(1);
  }
  if (!absl::SimpleAtoi(reference, &place.row)) place.row = 0;
  return place;
}

// Joins the runs of a string, and leaves out the readings that Japanese Excel adds to it.
class RichText {
 public:
  void Open(const XmlTag& tag) { phonetic_ = phonetic_ || tag.name == "rPh"; }
  void Close(std::string_view name, std::string_view text) {
    if (name == "t" && !phonetic_) text_ += text;
    if (name == "rPh") phonetic_ = false;
  }
  std::string Take() {
    return absl::StrReplaceAll(std::exchange(text_, ""),
                               {{"_x005F_", "_"}, {"_x000D_", "\r"}, {"_x000A_", "\n"}, {"_x0009_", "\t"}});
  }

 private:
  std::string text_;
  bool phonetic_ = false;
};

absl::StatusOr<std::vector<std::string>> ParseSharedStrings(std::string_view xml) {
  std::vector<std::string> strings;
  RichText rich;
  RETURN_IF_ERROR(ParseXml(
      xml,
      [&](const XmlTag& tag) {
        rich.Open(tag);
        return absl::OkStatus();
      },
      [&](std::string_view name, std::string_view text) {
        rich.Close(name, text);
        if (name == "si") strings.push_back(rich.Take());
        return absl::OkStatus();
      }));
  return strings;
}

class SheetReader {
 public:
  SheetReader(const std::vector<std::string>& strings, const XlsxStyles& styles)
      : strings_(strings), styles_(styles) {}

  absl::StatusOr<Table> Read(std::string_view xml, std::string_view name) && {
    // They are listed after the cells.
    if (absl::StrContains(xml, "mergeCell ")) {
      RETURN_IF_ERROR(ParseXml(xml, [&](const XmlTag& tag) {
        const std::string_view range = tag["ref"];
        if (tag.name == "mergeCell")
          merged_to_row_[PlaceOf(range.substr(0, range.find(':')))] =
              PlaceOf(range.substr(range.find(':') + 1)).row;
        return absl::OkStatus();
      }));
    }
    RETURN_IF_ERROR(ParseXml(
        xml, [&](const XmlTag& tag) { return Open(tag); },
        [&](std::string_view tag, std::string_view text) { return Close(tag, text); }));
    return std::move(grid_).Finish(name);
  }

 private:
  using Cell = std::variant<std::string, double>;

  absl::Status Open(const XmlTag& tag) {
    rich_.Open(tag);
    if (tag.name == "row") place_ = {tag["r"].empty() ? place_.row + 1 : PlaceOf(tag["r"]).row, -1};
    if (tag.name == "f") has_formula_ = true;
    if (tag.name != "c") return absl::OkStatus();
    place_.column = tag["r"].empty() ? place_.column + 1 : PlaceOf(tag["r"]).column;
    type_ = tag["t"];
    if (!absl::SimpleAtoi(tag["s"], &style_)) style_ = 0;
    value_.clear();
    has_formula_ = false;
    return absl::OkStatus();
  }

  absl::Status Close(std::string_view tag, std::string_view text) {
    rich_.Close(tag, text);
    if (tag == "v") value_ = text;
    if (tag == "row") return EndRow();
    if (tag != "c") return absl::OkStatus();
    ASSIGN_OR_RETURN(Cell cell, ValueOfCell());
    if (cell == Cell()) return absl::OkStatus();
    if (const auto merged = merged_to_row_.find(place_); merged != merged_to_row_.end())
      carried_[place_.column] = {merged->second, cell};
    row_.emplace(place_.column, std::move(cell));
    return CheckTableSize(0, row_.size(), 0);
  }

  absl::StatusOr<Cell> ValueOfCell() {
    if (type_ == "inlineStr") return rich_.Take();
    if (value_.empty() && has_formula_ && type_ != "str") {
      return InvalidArgument(
          "row ", place_.row,
          " has a formula that was never calculated; open the workbook in a spreadsheet and save it");
    }
    if (value_.empty() || type_ == "str" || type_ == "e" || type_ == "d") return value_;
    if (type_ == "b") return value_ == "0" ? "FALSE" : "TRUE";
    size_t index = 0;
    double number = 0;
    if (type_ == "s" && absl::SimpleAtoi(value_, &index) && index < strings_.size()) return strings_[index];
    if (type_ == "s" || !absl::SimpleAtod(value_, &number))
      return InvalidArgument("it is damaged: row ", place_.row, " has an unreadable cell");
    if (std::optional<std::string> text = styles_.AsText(number, style_)) return *std::move(text);
    return number;
  }

  // A cell that is merged down over several rows belongs to each of them that has other cells.
  absl::Status EndRow() {
    std::erase_if(carried_, [&](const auto& entry) { return entry.second.first < place_.row; });
    if (row_.empty()) return absl::OkStatus();
    for (const auto& [column, carried] : carried_) row_.emplace(column, carried.second);
    for (const auto& [column, cell] : std::exchange(row_, {})) {
      const double* number = std::get_if<double>(&cell);
      RETURN_IF_ERROR(number != nullptr ? grid_.AddNumber(place_.row, column, *number)
                                        : grid_.AddText(place_.row, column, std::get<std::string>(cell)));
    }
    return absl::OkStatus();
  }

  const std::vector<std::string>& strings_;
  const XlsxStyles& styles_;
  Grid grid_;
  std::map<Place, int64_t> merged_to_row_;
  // By column: the last row of a merge, and its value.
  std::map<int64_t, std::pair<int64_t, Cell>> carried_;
  std::map<int64_t, Cell> row_;

  // The cell that is being read.
  Place place_;
  std::string type_;
  size_t style_ = 0;
  std::string value_;
  bool has_formula_ = false;
  RichText rich_;
};

}  // namespace

absl::StatusOr<Table> ReadXlsx(std::string_view name, std::string_view bytes, std::string_view sheet) {
  ASSIGN_OR_RETURN(XmlPackage package, XmlPackage::Open(bytes));
  ASSIGN_OR_RETURN(const std::string workbook, package.Read("xl/workbook.xml"));
  if (workbook.empty())
    return InvalidArgument(
        "it is a zip archive but not an .xlsx workbook; unpack it, or save it as .xlsx or CSV");

  // By id, and by the last word of their type.
  std::map<std::string, std::string> parts;
  ASSIGN_OR_RETURN(const std::string relationships, package.Read("xl/_rels/workbook.xml.rels"));
  RETURN_IF_ERROR(ParseXml(relationships, [&](const XmlTag& tag) {
    const std::string_view target = tag["Target"];
    const std::string_view type = tag["Type"];
    parts[std::string(tag["Id"])] = parts[std::string(type.substr(type.rfind('/') + 1))] =
        target.starts_with('/') ? std::string(target.substr(1)) : absl::StrCat("xl/", target);
    return absl::OkStatus();
  }));

  std::vector<SheetName> sheets;
  std::vector<std::string> sheet_parts;
  bool dates_from_1904 = false;
  RETURN_IF_ERROR(ParseXml(workbook, [&](const XmlTag& tag) {
    if (tag["date1904"] == "1" || tag["date1904"] == "true") dates_from_1904 = true;
    if (tag.name == "sheet") {
      sheets.push_back({std::string(tag["name"]), tag["state"] == "hidden" || tag["state"] == "veryHidden"});
      sheet_parts.push_back(parts[std::string(tag["id"])]);
    }
    return absl::OkStatus();
  }));

  ASSIGN_OR_RETURN(std::string xml, package.Read(parts["sharedStrings"]));
  ASSIGN_OR_RETURN(const std::vector<std::string> strings, ParseSharedStrings(xml));
  ASSIGN_OR_RETURN(xml, package.Read(parts["styles"]));
  ASSIGN_OR_RETURN(const XlsxStyles styles, XlsxStyles::Parse(xml, dates_from_1904));
  return ChooseSheet(sheets, sheet, [&](int index) -> absl::StatusOr<Table> {
    ASSIGN_OR_RETURN(xml, package.Read(sheet_parts[index]));
    return SheetReader(strings, styles).Read(xml, name);
  });
}

}  // namespace tundish::table_readers
