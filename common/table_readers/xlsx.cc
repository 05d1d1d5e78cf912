#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>

#include <map>

#include "common/base/status.h"
#include "common/table_readers/cell_formats.h"
#include "common/table_readers/formats.h"
#include "common/table_readers/grid.h"
#include "common/table_readers/xml_package.h"

namespace tundish::table_readers {
namespace {

struct Place {
  int64_t row = 0;
  int64_t column = -1;
};

// "B7" is row 7, column 1.
Place PlaceOf(std::string_view reference) {
  Place place;
  for (int letters = 0; letters < 4 && !reference.empty() && absl::ascii_isupper(reference[0]); ++letters) {
    place.column = 26 * (place.column + 1) + (reference[0] - 'A');
    reference.remove_prefix(1);
  }
  if (int row = 0; absl::SimpleAtoi(reference, &row)) place.row = row;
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

absl::StatusOr<Column> ReadSharedStrings(XmlPackage& package, const std::string& part) {
  Column strings;
  RichText rich;
  RETURN_IF_ERROR(package.Parse(
      part,
      [&](const XmlTag& tag) {
        rich.Open(tag);
        return absl::OkStatus();
      },
      [&](std::string_view name, std::string_view text) {
        rich.Close(name, text);
        if (name == "si") strings.AddText(rich.Take());
        return absl::OkStatus();
      }));
  return strings;
}

absl::Status ReadStyles(XmlPackage& package, const std::string& part, CellFormats& formats) {
  bool in_cell_styles = false;
  return package.ParseList(part, [&](const XmlTag& tag) {
    if (tag.name == "cellXfs" || tag.name == "cellStyleXfs") in_cell_styles = tag.name == "cellXfs";
    int format = 0;
    if (!absl::SimpleAtoi(tag["numFmtId"], &format)) format = 0;
    if (tag.name == "numFmt") formats.Define(format, tag["formatCode"]);
    if (tag.name == "xf" && in_cell_styles) formats.AddStyle(format);
  });
}

class SheetReader {
 public:
  SheetReader(const Column& strings, const CellFormats& formats) : strings_(strings), formats_(formats) {}

  absl::StatusOr<Table> Read(XmlPackage& package, const std::string& part, std::string_view name) && {
    RETURN_IF_ERROR(package.Parse(
        part, [&](const XmlTag& tag) { return Open(tag); },
        [&](std::string_view tag, std::string_view text) { return Close(tag, text); }));
    return std::move(grid_).Finish(name);
  }

 private:
  absl::Status Open(const XmlTag& tag) {
    rich_.Open(tag);
    if (tag.name == "row") place_ = {tag["r"].empty() ? place_.row + 1 : PlaceOf(tag["r"]).row, -1};
    if (tag.name == "f") has_formula_ = true;
    if (tag.name == "mergeCell") {
      const std::string_view range = tag["ref"];
      const Place top = PlaceOf(range.substr(0, range.find(':')));
      grid_.MergeDown(top.row, top.column, PlaceOf(range.substr(range.find(':') + 1)).row);
    }
    if (tag.name != "c") return absl::OkStatus();
    place_.column = tag["r"].empty() ? place_.column + 1 : PlaceOf(tag["r"]).column;
    type_ = tag["t"];
    if (!absl::SimpleAtoi(tag["s"], &style_)) style_ = 0;
    value_.clear();
    has_formula_ = false;
    rich_ = {};
    return absl::OkStatus();
  }

  absl::Status Close(std::string_view tag, std::string_view text) {
    rich_.Close(tag, text);
    if (tag == "v") value_ = text;
    return tag == "c" ? AddCell() : absl::OkStatus();
  }

  absl::Status AddText(std::string_view text) { return grid_.AddText(place_.row, place_.column, text); }

  absl::Status AddCell() {
    if (type_ == "inlineStr") return AddText(rich_.Take());
    if (value_.empty() && has_formula_ && type_ != "str") {
      return InvalidArgument(
          "row ", place_.row,
          " has a formula that was never calculated; open the workbook in a spreadsheet and save it");
    }
    if (value_.empty() || type_ == "str" || type_ == "e" || type_ == "d") return AddText(value_);
    if (type_ == "b") return AddText(value_ == "0" ? "FALSE" : "TRUE");
    size_t index = 0;
    double number = 0;
    if (type_ == "s" && absl::SimpleAtoi(value_, &index) && index < strings_.size())
      return AddText(strings_.Text(index));
    if (type_ == "s" || !absl::SimpleAtod(value_, &number))
      return Damaged(absl::StrCat("row ", place_.row, " has an unreadable cell"));
    const std::optional<std::string> text = formats_.AsText(number, style_);
    return text ? AddText(*text) : grid_.AddNumber(place_.row, place_.column, number);
  }

  const Column& strings_;
  const CellFormats& formats_;
  Grid grid_;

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
  if (!package.Has("xl/workbook.xml"))
    return InvalidArgument(
        "it is a zip archive but not an .xlsx workbook; unpack it, or save it as .xlsx or CSV");

  // By id, and by the last word of their type.
  std::map<std::string, std::string> parts;
  RETURN_IF_ERROR(package.ParseList("xl/_rels/workbook.xml.rels", [&](const XmlTag& tag) {
    const std::string_view target = tag["Target"];
    const std::string_view type = tag["Type"];
    parts[std::string(tag["Id"])] = parts[std::string(type.substr(type.rfind('/') + 1))] =
        target.starts_with('/') ? std::string(target.substr(1)) : absl::StrCat("xl/", target);
  }));

  std::vector<SheetName> sheets;
  std::vector<const std::string*> sheet_parts;
  CellFormats formats;
  RETURN_IF_ERROR(package.ParseList("xl/workbook.xml", [&](const XmlTag& tag) {
    if (tag["date1904"] == "1" || tag["date1904"] == "true") formats.CountDatesFrom1904();
    if (tag.name == "sheet") {
      sheets.push_back({std::string(tag["name"]), tag["state"] == "hidden" || tag["state"] == "veryHidden"});
      sheet_parts.push_back(&parts[std::string(tag["id"])]);
    }
  }));

  ASSIGN_OR_RETURN(const Column strings, ReadSharedStrings(package, parts["sharedStrings"]));
  RETURN_IF_ERROR(ReadStyles(package, parts["styles"], formats));
  return ChooseSheet(sheets, sheet, [&](int index) {
    return SheetReader(strings, formats).Read(package, *sheet_parts[index], name);
  });
}

}  // namespace tundish::table_readers
