#include "common/table_readers/cell_formats.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/time/civil_time.h>

#include <cmath>

namespace tundish::table_readers {
namespace {

// ECMA-376 part 1, 18.8.30, with the East Asian ones.
bool IsBuiltInTime(int id) {
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) || (id >= 50 && id <= 58);
}

// Characters count unless they are quoted, escaped or in brackets, as units and colours are.
bool HasAnyOf(std::string_view code, std::string_view characters) {
  for (size_t i = 0; i < code.size(); ++i) {
    if (code[i] == '"' || code[i] == '[') {
      i = std::min(code.find(code[i] == '"' ? '"' : ']', i + 1), code.size());
    } else if (absl::StrContains("\\_*", code[i])) {
      ++i;
    } else if (absl::StrContains(characters, code[i])) {
      return true;
    }
  }
  return false;
}

}  // namespace

void CellFormats::Define(int format, std::string_view code) {
  const bool padded =
      code.size() > 1 && code.size() < 30 && code.find_first_not_of('0') == std::string_view::npos;
  defined_[format] = {HasAnyOf(code, "ymdhsYMDHS"), HasAnyOf(code, "%"),
                      padded ? static_cast<int>(code.size()) : 0};
}

void CellFormats::AddStyle(int format) {
  styles_.push_back(defined_.contains(format) ? defined_[format]
                                              : Format{IsBuiltInTime(format), format == 9 || format == 10});
}

std::optional<std::string> CellFormats::AsText(double number, size_t style) const {
  if (style >= styles_.size() || !std::isfinite(number)) return std::nullopt;
  const Format& format = styles_[style];
  // Whoever typed 0.16% in a column of carbon did not mean 0.0016.
  if (format.is_percentage) return absl::StrFormat("%.15g%%", 100 * number);
  if (number < 0) return std::nullopt;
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
