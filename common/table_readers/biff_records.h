// The records of an .xls workbook, as [MS-XLS] describes them.
#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

#include "common/table_readers/compound_file.h"

namespace tundish::table_readers {

class BiffRecords {
 public:
  // `encoding` is that of a workbook of Excel 5 or 95. Later ones have Unicode, and it is empty.
  BiffRecords(std::string_view stream, std::string encoding)
      : rest_(stream), encoding_(std::move(encoding)) {}

  // Moves to the next record and gives its type. The stream must have one.
  absl::StatusOr<int> Next();

  size_t bytes_left() const { return rest_.size(); }
  size_t left_in_record() const { return record_.size(); }
  void SetEncoding(std::string encoding) { encoding_ = std::move(encoding); }
  bool has_unicode() const { return encoding_.empty(); }

  // These read on, into the records that continue this one. Past their end they give 0, and Next fails.
  template <typename Number>
  Number Take() {
    return NumberAt<Number>(TakeBytes(sizeof(Number)), 0);
  }
  std::string TakeBytes(size_t count);
  // What follows the count of a text's characters, as UTF-8.
  absl::StatusOr<std::string> TakeText(size_t characters);

 private:
  bool Continue();

  std::string_view rest_;
  std::string_view record_;
  std::string encoding_;
  bool cut_short_ = false;
};

}  // namespace tundish::table_readers
