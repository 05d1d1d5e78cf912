#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "common/datasets/frame.h"
#include "services/graph/units/unit.h"

namespace tundish::graph::units {

// A file's rows as reports. The table and the frame that was read from it must outlive it.
class UnitSheet {
 public:
  // `kind` is that of the column of ids, where no cell gives it.
  static absl::StatusOr<UnitSheet> Make(const Table& table, const datasets::Frame& frame,
                                        std::vector<v1::UnitColumnRole> roles, const std::string& kind);

  struct Row {
    // Clean, ancestors first. Empty if the row is left out.
    std::vector<Unit> reports;
    // Why it is, or what of it is.
    std::string problem;
  };
  Row Read(int row) const;

 private:
  UnitSheet(const Table& table, const datasets::Frame& frame) : table_(&table), frame_(&frame) {}

  // -1 without one.
  int ColumnOf(v1::UnitColumnRole role) const;
  // As typed, since an id such as 1.10 is no number. "" for column -1 and for a word that means missing.
  std::string_view Cell(int row, int column) const;
  absl::Status ReadTimes(v1::UnitColumnRole role, std::vector<double>& times) const;
  void FindRepeatedValues();
  std::vector<std::string> MachinesIn(int row) const;
  absl::Status AddTimes(int row, Unit& unit) const;
  void AddValues(int row, Unit& unit, std::string& problem) const;

  const Table* table_;
  const datasets::Frame* frame_;
  std::vector<v1::UnitColumnRole> roles_;
  // The table's row for each of the frame's.
  std::vector<int> rows_;
  // The columns of ids from the heat down, with their kinds. The last names the row's unit.
  std::vector<std::pair<int, std::string>> chain_;
  std::vector<double> times_, end_times_;
  // By column: it holds only ticks; a unit has different values in it.
  std::vector<bool> ticks_, varies_;
  // By row: a column in which it contradicts an earlier row of its unit.
  absl::flat_hash_map<int, int> contradictions_;
};

}  // namespace tundish::graph::units
