// What commands print.
#pragma once

#include <absl/status/statusor.h>
#include <google/protobuf/message.h>
#include <google/protobuf/timestamp.pb.h>

#include <cmath>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/table/table.h"

namespace tundish::cli {

// Text or a number. NaN is a missing number.
using Cell = std::variant<std::string_view, double, int>;

// The rows of an answer.
class Sheet {
 public:
  explicit Sheet(const std::vector<std::string>& header);

  // One cell for each column.
  void Add(std::initializer_list<Cell> cells);

  absl::StatusOr<Table> ToTable() const { return Table::Make("", columns_); }

 private:
  std::vector<Column> columns_;
};

// For a terminal: aligned, with control characters spelled out and fractions rounded.
std::string ToAlignedText(const Table& table);

// An array with an object for each row.
std::string ToJson(const Table& table);
absl::StatusOr<std::string> ToJson(const google::protobuf::Message& message);

// UTC, in ISO 8601.
std::string TimeText(const google::protobuf::Timestamp& time);

// "34 %".
std::string ChanceText(double probability);

// A line on standard error, which leaves standard output to the answer.
void Tell(std::string_view line);

}  // namespace tundish::cli
