#include "services/graph/units/unit_sheet.h"

#include <absl/strings/str_split.h>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/time.h"
#include "common/datasets/non_inputs.h"
#include "common/datasets/times.h"
#include "common/table/header.h"
#include "common/table/numbers.h"
#include "services/graph/units/sheet_columns.h"

namespace tundish::graph::units {
namespace {

bool SaysYes(std::string_view cell) {
  return datasets::IsListed(Squeezed(cell), ",yes,y,x,1,true,ja,да,是,");
}

bool SaysNo(std::string_view cell) {
  return cell.empty() ||
         datasets::IsListed(Squeezed(cell), ",no,n,0,false,ok,good,nodefect,nein,io,нет,否,无,");
}

std::vector<std::string_view> PartsOf(std::string_view cell) {
  std::vector<std::string_view> parts = absl::StrSplit(cell, absl::ByAnyChar(";|"), absl::SkipWhitespace());
  std::ranges::transform(parts, parts.begin(), Trimmed);
  return parts;
}

bool IsValue(v1::UnitColumnRole role) {
  return role == v1::UNIT_COLUMN_ROLE_READING || role == v1::UNIT_COLUMN_ROLE_ATTRIBUTE;
}

}  // namespace

absl::StatusOr<UnitSheet> UnitSheet::Make(const Table& table, const datasets::Frame& frame,
                                          std::vector<v1::UnitColumnRole> roles, const std::string& kind) {
  RETURN_IF_ERROR(CheckRoles(frame, roles));
  if (frame.rows() == 0) return InvalidArgument("it has no rows below its header");
  UnitSheet sheet(table, frame);
  sheet.roles_ = std::move(roles);
  for (int row = ReadHeader(table).first_data_row; row < table.rows() && sheet.rows_.size() < frame.rows();
       ++row) {
    if (table.source_row(row) == frame.source_row(sheet.rows_.size())) sheet.rows_.push_back(row);
  }
  for (const v1::UnitColumnRole role : {v1::UNIT_COLUMN_ROLE_HEAT, v1::UNIT_COLUMN_ROLE_SLAB,
                                        v1::UNIT_COLUMN_ROLE_COIL, v1::UNIT_COLUMN_ROLE_ID}) {
    if (const int c = sheet.ColumnOf(role); c >= 0)
      sheet.chain_.emplace_back(
          c, role == v1::UNIT_COLUMN_ROLE_ID ? kind : KindIn(frame.columns()[c].name, role));
  }
  RETURN_IF_ERROR(sheet.ReadTimes(v1::UNIT_COLUMN_ROLE_TIME, sheet.times_));
  RETURN_IF_ERROR(sheet.ReadTimes(v1::UNIT_COLUMN_ROLE_END_TIME, sheet.end_times_));
  for (int c = 0; c < sheet.roles_.size(); ++c) {
    if (sheet.roles_[c] == v1::UNIT_COLUMN_ROLE_READING) RETURN_IF_ERROR(frame.columns()[c].ambiguity);
    const auto is_tick = [&](int row) { return SaysNo(sheet.Cell(row, c)) || SaysYes(sheet.Cell(row, c)); };
    sheet.ticks_.push_back(sheet.roles_[c] == v1::UNIT_COLUMN_ROLE_DEFECT &&
                           std::ranges::all_of(frame.AllRows(), is_tick));
  }
  sheet.FindRepeatedValues();
  return sheet;
}

int UnitSheet::ColumnOf(v1::UnitColumnRole role) const {
  const auto found = std::ranges::find(roles_, role);
  return found == roles_.end() ? -1 : found - roles_.begin();
}

std::string_view UnitSheet::Cell(int row, int column) const {
  const std::string_view cell = column < 0 ? "" : table_->Cell(rows_[row], column);
  return MeansMissing(cell) ? "" : cell;
}

absl::Status UnitSheet::ReadTimes(v1::UnitColumnRole role, std::vector<double>& times) const {
  const int c = ColumnOf(role);
  if (c < 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(datasets::Times read, datasets::ReadTimes(frame_->columns()[c]));
  times = std::move(read.values);
  for (int row = 0; !read.dated && row < frame_->rows(); ++row) {
    if (Cell(row, c).empty()) continue;
    return InvalidArgument("column ", Quoted(frame_->columns()[c].name), ": ", Quoted(Cell(row, c)),
                           " is not a date; write 2026-03-01 08:00, or give the column another --role");
  }
  return absl::OkStatus();
}

void UnitSheet::FindRepeatedValues() {
  varies_.assign(roles_.size(), false);
  absl::flat_hash_map<std::string_view, int> numbers;
  std::vector<int> unit_of;
  unit_of.reserve(frame_->rows());
  for (int row = 0; row < frame_->rows(); ++row)
    unit_of.push_back(numbers.try_emplace(Cell(row, chain_.back().first), numbers.size()).first->second);
  for (int c = 0; c < roles_.size() && numbers.size() < frame_->rows(); ++c) {
    if (!IsValue(roles_[c])) continue;
    const std::vector<double>& values = frame_->columns()[c].numbers;
    std::vector<int> last(numbers.size(), -1);
    for (int row = 0; row < frame_->rows(); ++row) {
      if (table_->column(c).Text(rows_[row]).empty() || Cell(row, c).empty()) continue;
      const int before = std::exchange(last[unit_of[row]], row);
      if (before < 0 || values[before] == values[row] || Cell(before, c) == Cell(row, c) ||
          Cell(row, chain_.back().first).empty())
        continue;
      if (MachinesIn(before) == MachinesIn(row)) {
        contradictions_[row] = c;
      } else {
        varies_[c] = true;
      }
    }
  }
}

std::vector<std::string> UnitSheet::MachinesIn(int row) const {
  std::vector<std::string> machines;
  for (int c = 0; c < roles_.size(); ++c) {
    if (roles_[c] != v1::UNIT_COLUMN_ROLE_EQUIPMENT) continue;
    for (const std::string_view name : PartsOf(Cell(row, c))) {
      const bool is_bare = name.size() == 1 || std::ranges::all_of(name, absl::ascii_isdigit);
      machines.push_back(is_bare ? absl::StrCat(frame_->columns()[c].name, " ", name) : std::string(name));
    }
  }
  return machines;
}

absl::Status UnitSheet::AddTimes(int row, Unit& unit) const {
  v1::EquipmentVisit when;
  for (const bool is_end : {false, true}) {
    const int c = ColumnOf(is_end ? v1::UNIT_COLUMN_ROLE_END_TIME : v1::UNIT_COLUMN_ROLE_TIME);
    if (Cell(row, c).empty()) continue;
    const double seconds = (is_end ? end_times_ : times_)[row];
    if (std::isnan(seconds)) return InvalidArgument(Quoted(Cell(row, c)), " is not a date");
    *(is_end ? when.mutable_end_time() : when.mutable_time()) = TimestampFromMs(std::llround(1000 * seconds));
  }
  for (std::string& machine : MachinesIn(row)) (*unit.add_visits() = when).set_equipment(std::move(machine));
  if (unit.visits().empty() && when.has_time()) *unit.mutable_time() = when.time();
  return absl::OkStatus();
}

void UnitSheet::AddValues(int row, Unit& unit, std::string& problem) const {
  for (int c = 0; c < roles_.size(); ++c) {
    const datasets::Series& series = frame_->columns()[c];
    const std::string_view cell = Cell(row, c);
    if (cell.empty()) continue;
    const auto name = [&] {
      return varies_[c] && !unit.visits().empty()
                 ? absl::StrCat(series.name, " at ", unit.visits(0).equipment())
                 : series.name;
    };
    if (roles_[c] == v1::UNIT_COLUMN_ROLE_ATTRIBUTE) {
      (*unit.mutable_attributes())[name()] = cell;
    } else if (roles_[c] == v1::UNIT_COLUMN_ROLE_READING && std::isfinite(series.numbers[row])) {
      (*unit.mutable_readings())[name()] = series.numbers[row];
    } else if (roles_[c] == v1::UNIT_COLUMN_ROLE_READING) {
      problem = absl::StrCat("column ", Quoted(series.name), ": ", Quoted(cell),
                             " is not a number; the rest was taken");
    } else if (roles_[c] == v1::UNIT_COLUMN_ROLE_PARENT) {
      for (const std::string_view parent : PartsOf(cell)) unit.add_parents(parent);
    } else if (roles_[c] == v1::UNIT_COLUMN_ROLE_DEFECT && !SaysNo(cell)) {
      for (const std::string_view defect : PartsOf(cell)) unit.add_defects(ticks_[c] ? series.name : defect);
    }
  }
  if (const auto found = contradictions_.find(row); found != contradictions_.end()) {
    problem = absl::StrCat("column ", Quoted(frame_->columns()[found->second].name),
                           ": an earlier row of this unit has another value, which this one replaces");
  }
}

UnitSheet::Row UnitSheet::Read(int row) const {
  const std::string_view id = Cell(row, chain_.back().first);
  if (id.empty())
    return {.problem =
                absl::StrCat("column ", Quoted(frame_->columns()[chain_.back().first].name), " is empty")};
  std::vector<Unit> units;
  for (const auto& [column, kind] : chain_) {
    if (Cell(row, column).empty()) continue;
    // The column of ids may repeat one of the others.
    if (roles_[column] == v1::UNIT_COLUMN_ROLE_ID && !units.empty() && units.back().id() == id) continue;
    if (std::ranges::count(units, Cell(row, column), &Unit::id) > 0)
      return {.problem = Quoted(Cell(row, column)) +
                         " names two of its units; an id must be unique among all kinds"};
    Unit& unit = units.emplace_back();
    unit.set_id(Cell(row, column));
    unit.set_kind(kind);
    unit.set_simulated(SaysYes(Cell(row, ColumnOf(v1::UNIT_COLUMN_ROLE_SIMULATED))));
    if (units.size() > 1) unit.add_parents(units[units.size() - 2].id());
  }
  if (const std::string_view kind = Cell(row, ColumnOf(v1::UNIT_COLUMN_ROLE_KIND)); !kind.empty())
    units.back().set_kind(kind);
  if (const absl::Status status = AddTimes(row, units.back()); !status.ok())
    return {.problem = std::string(status.message())};
  Row read;
  AddValues(row, units.back(), read.problem);
  for (const Unit& unit : units) {
    absl::StatusOr<Unit> clean = Cleaned(unit);
    if (!clean.ok()) return {.problem = std::string(clean.status().message())};
    read.reports.push_back(*std::move(clean));
  }
  return read;
}

}  // namespace tundish::graph::units
