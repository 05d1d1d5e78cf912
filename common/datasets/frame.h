// Rows to learn from or to answer: named columns whose numbers have been read.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "common/table/table.h"

namespace tundish::datasets {

struct Series {
  std::string name;
  // One for each row. NaN where the cell is missing or is not a number.
  std::vector<double> numbers;
  // As typed, for each row; or empty, if the numbers say it all.
  std::vector<std::string> texts;
  // Rows that came as records without this column. Empty if there are none.
  std::vector<bool> absent;
  // Why its numbers could not be read, which matters only if they are wanted.
  absl::Status ambiguity;

  // "" if the cell is missing.
  std::string Text(int row) const;
  // The same for a column of words, where "none" is one of them.
  std::string Word(int row) const;
  // Filled, but not with a number.
  bool IsWord(int row) const;
  // Missing, with "NaN" written in it.
  bool IsNan(int row) const;
  // True unless more than a fifth of its filled cells are words.
  bool IsNumeric() const;
};

// Whether a column of that name is in per cent. There, "0.16%" is 0.16; elsewhere it is 0.0016.
using InPercent = absl::FunctionRef<bool(std::string_view column)>;
// For a model that gives its columns no units of its own.
inline bool AlwaysInPercent(std::string_view /*column*/) { return true; }

class Frame {
 public:
  // The rows below the header. A column without a name becomes "column N". "<0.001" counts as half its limit,
  // and a unit that all cells of a column end in is dropped.
  static absl::StatusOr<Frame> Read(const Table& table, InPercent in_percent);
  static absl::StatusOr<Frame> Read(const google::protobuf::RepeatedPtrField<common::v1::Record>& records,
                                    InPercent in_percent, std::string source = "");

  // The rows of a predict call, which gives either records or a table: at least one, and at most 100,000.
  static absl::StatusOr<Frame> OfCall(const google::protobuf::RepeatedPtrField<common::v1::Record>& records,
                                      const common::v1::Table& table, InPercent in_percent);

  int rows() const { return source_rows_.size(); }
  const std::vector<Series>& columns() const { return columns_; }
  std::vector<std::string> names() const;
  // By its name, whatever its case and spacing.
  std::optional<int> Find(std::string_view name) const;
  absl::StatusOr<int> Require(std::string_view name) const;

  // coils.xlsx row 214
  std::string Where(int row) const;
  const std::string& SourceOf(int row) const;
  int source_row(int row) const { return source_rows_[row]; }
  const std::string& source() const { return sources_.front().first; }

  // Columns are matched by name. Those that only `other` has are dropped, and those that it lacks are
  // missing.
  void Append(const Frame& other);
  // Gives it, empty, the columns that only `other` has.
  void AddColumnsOf(const Frame& other);
  Frame Select(const std::vector<int>& rows) const;
  std::vector<int> AllRows() const;
  void KeepOnly(std::string_view column);

  // Rows `begin` to `end`, which must come from one file, for storing; and the way back.
  common::v1::Table ToProto(int begin, int end) const;
  static Frame FromProto(const common::v1::Table& part);
  absl::StatusOr<Table> ToTable() const;

 private:
  std::vector<Series> columns_;
  std::vector<int32_t> source_rows_;
  // Each file's name and its first row.
  std::vector<std::pair<std::string, int>> sources_ = {{"", 0}};
};

// For rows that are to join a dataset: fails, naming them, if they lack any of these columns.
absl::Status RequireColumns(const Frame& rows, std::vector<std::string> needed);

}  // namespace tundish::datasets
