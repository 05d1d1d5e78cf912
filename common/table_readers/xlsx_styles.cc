#include "common/table_readers/xlsx_styles.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <absl/time/civil_time.h>

#include <cmath>
#include <map>

#include "common/base/status.h"
#include "common/table_readers/xml_package.h"

namespace tundish::table_readers {
namespace {

// ECMA-376 part 1, 18.8.30, with the East Asian ones.
bool IsBuiltInTime(int id) {
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) || (id >= 50 && id <= 58);
}

// Letters count unless they are quoted, escaped or in brackets, as units and colours are.
bool ShowsTime(std::string_view code) {
  for (size_t i = 0; i < code.size(); ++i) {
    if (code[i] == '"' || code[i] == '[') {
      i = std::min(code.find(code[i] == '"' ? '"' : ']', i + 1), code.size());
    } else if (absl::StrContains("\\_*", code[i])) {
      ++i;
    } else if (absl::StrContains("ymdhsYMDHS", code[i])) {
      return true;
    }
  }
  return false;
}

}  // namespace

absl::StatusOr<XlsxStyles> XlsxStyles::Parse(std::string_view xml, bool dates_from_1904) {
  XlsxStyles styles;
  styles.dates_from_1904_ = dates_from_1904;
  std::map<int, Format> custom;
  bool in_cell_formats = false;
  RETURN_IF_ERROR(ParseXml(xml, [&](const XmlTag& tag) {
    if (tag.name == "cellXfs" || tag.name == "cellStyleXfs") in_cell_formats = tag.name == "cellXfs";
    int id = 0;
    if (!absl::SimpleAtoi(tag["numFmtId"], &id)) id = 0;
    if (tag.name == "numFmt") {
      const std::string_view code = tag["formatCode"];
      const bool padded =
          code.size() > 1 && code.size() < 30 && code.find_first_not_of('0') == std::string_view::npos;
      custom[id] = {ShowsTime(code), padded ? static_cast<int>(code.size()) : 0};
    } else if (tag.name == "xf" && in_cell_formats) {
      styles.formats_.push_back(custom.contains(id) ? custom[id] : Format{IsBuiltInTime(id)});
    }
    return absl::OkStatus();
  }));
  return styles;
}

std::optional<std::string> XlsxStyles::AsText(double number, size_t style) const {
  if (style >= formats_.size() || !(number >= 0)) return std::nullopt;
  const Format& format = formats_[style];
  if (format.padded_digits > 0 && number == std::trunc(number))
    return absl::StrFormat("%0*.0f", format.padded_digits, number);
  constexpr double kDaysToYear10000 = 2'958'466;
  if (!format.is_time || number >= kDaysToYear10000) return std::nullopt;

  // Excel counts a 29 February 1900.
  const absl::CivilSecond origin =
      dates_from_1904_ ? absl::CivilSecond(1904, 1, 1) : absl::CivilSecond(1899, 12, number < 60 ? 31 : 30);
  const absl::CivilSecond time = origin + std::llround(number * 86'400);
  std::string clock = absl::StrFormat("%02d:%02d:%02d", time.hour(), time.minute(), time.second());
  if (number < 1) return clock;
  const std::string day = absl::FormatCivilTime(absl::CivilDay(time));
  return clock == "00:00:00" ? day : absl::StrCat(day, " ", clock);
}

}  // namespace tundish::table_readers
