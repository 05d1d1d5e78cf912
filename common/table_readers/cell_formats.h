// The number formats of a workbook that change what a cell means. Both of Excel's file formats have the same.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tundish::table_readers {

class CellFormats {
 public:
  void CountDatesFrom1904() { dates_from_1904_ = true; }
  // A format of the workbook's own, such as "00000". It comes before the styles that use it.
  void Define(int format, std::string_view code);
  // Styles are numbered from 0 as they are added.
  void AddStyle(int format);

  // A date or a time in ISO 8601, an identifier with its leading zeros, or a percentage. Nothing for a plain
  // number.
  std::optional<std::string> AsText(double number, size_t style) const;

 private:
  struct Format {
    bool is_time = false;
    bool is_percentage = false;
    int padded_digits = 0;
  };

  std::map<int, Format> defined_;
  std::vector<Format> styles_;
  bool dates_from_1904_ = false;
};

}  // namespace tundish::table_readers
