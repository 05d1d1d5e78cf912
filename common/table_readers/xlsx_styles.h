// The number formats of a workbook that change what a cell means.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tundish::table_readers {

class XlsxStyles {
 public:
  static absl::StatusOr<XlsxStyles> Parse(std::string_view xml, bool dates_from_1904);

  // A date or a time in ISO 8601, or an identifier with its leading zeros. Nothing for a plain number.
  std::optional<std::string> AsText(double number, size_t style) const;

 private:
  struct Format {
    bool is_time = false;
    int padded_digits = 0;
  };

  std::vector<Format> formats_;
  bool dates_from_1904_ = false;
};

}  // namespace tundish::table_readers
