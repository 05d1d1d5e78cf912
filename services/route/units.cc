#include "services/route/units.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/datasets/times.h"
#include "services/route/settings.h"

namespace tundish::route {
namespace {

using datasets::Frame;
using datasets::Series;

absl::StatusOr<int> AggregateOf(const Frame& frame, const Series& steps, int row, Names& aggregates) {
  const std::string name = steps.Word(row);
  if (name.empty()) return Names::kNone;
  if (name.size() > kMaxNameBytes)
    return InvalidArgument(frame.Where(row), ": a name can have at most 1,024 bytes");
  const int aggregate = aggregates.Add(name);
  if (aggregate == 0)
    return InvalidArgument(frame.Where(row), ": no aggregate can be called ", Quoted(kStart));
  if (aggregate > kMaxAggregates)
    return InvalidArgument("column ", Quoted(steps.name),
                           " has more than 1,000 different values, the limit for a plant's aggregates");
  return aggregate;
}

absl::StatusOr<std::vector<Unit>> ReadRoutes(const Frame& frame, Names& aggregates, v1::RouteCard& card) {
  ASSIGN_OR_RETURN(const int column, frame.Require(card.settings().route()));
  std::vector<Unit> units;
  for (int row = 0; row < frame.rows(); ++row) {
    ASSIGN_OR_RETURN(const int route, AggregateOf(frame, frame.columns()[column], row, aggregates));
    if (route == Names::kNone) Skip(frame, row, "it has no route", card);
    units.emplace_back().AddStep(route, row);
  }
  return units;
}

absl::StatusOr<std::vector<Unit>> ReadLog(const Frame& frame, Names& aggregates, v1::RouteCard& card) {
  ASSIGN_OR_RETURN(const int unit_column, frame.Require(card.settings().unit()));
  ASSIGN_OR_RETURN(const int step_column, frame.Require(card.settings().step()));
  ASSIGN_OR_RETURN(const int time_column, frame.Require(card.settings().time()));
  const Series& time_cells = frame.columns()[time_column];
  ASSIGN_OR_RETURN(const datasets::Times times, datasets::ReadTimes(time_cells));
  std::vector<std::string> ids(frame.rows());
  std::vector<int> steps(frame.rows());
  for (int row = 0; row < frame.rows(); ++row) {
    ids[row] = frame.columns()[unit_column].Text(row);
    if (ids[row].empty()) {
      Skip(frame, row, "it has no unit", card);
      continue;
    }
    ASSIGN_OR_RETURN(steps[row], AggregateOf(frame, frame.columns()[step_column], row, aggregates));
    if (!std::isnan(times.values[row])) {
      if (steps[row] == Names::kNone)
        Skip(frame, row, "it names no aggregate, so it counts for its unit's outcome alone", card);
    } else if (steps[row] != Names::kNone || !time_cells.Text(row).empty()) {
      return InvalidArgument(frame.Where(row), ", column ", Quoted(time_cells.name), ": ",
                             Quoted(time_cells.Text(row)), " is not a time, so the path of ",
                             Quoted(ids[row]), " is broken; write times as 2026-03-01 08:00 or as numbers");
    }
  }
  std::vector<Unit> units;
  for (const std::vector<int>& rows : RowsByUnit(ids, times.values)) {
    if (ids[rows[0]].empty()) continue;
    Unit unit;
    for (const int row : rows)
      std::isnan(times.values[row]) ? unit.summaries.push_back(row) : unit.AddStep(steps[row], row);
    unit.rows.empty() ? Skip(frame, rows[0], "its unit has no steps", card)
                      : units.push_back(std::move(unit));
  }
  return units;
}

}  // namespace

void Unit::AddStep(int aggregate, int row) {
  rows.push_back(row);
  if (visits.back().aggregate != aggregate) visits.push_back({aggregate});
  visits.back().end = rows.size();
}

std::span<const int> Unit::RowsOf(int visit) const {
  return {rows.begin() + (visit == 0 ? 0 : visits[visit - 1].end), rows.begin() + visits[visit].end};
}

std::vector<std::vector<int>> RowsByUnit(std::span<const std::string> ids, std::span<const double> times) {
  std::vector<std::vector<int>> units;
  absl::flat_hash_map<std::string_view, int> places;
  for (int row = 0; row < ids.size(); ++row) {
    const int place =
        ids[row].empty() ? units.size() : places.try_emplace(ids[row], units.size()).first->second;
    (place == units.size() ? units.emplace_back() : units[place]).push_back(row);
  }
  for (std::vector<int>& rows : units) {
    if (rows.size() > 1 && !times.empty())
      std::ranges::stable_sort(rows, {},
                               [&](int row) { return std::isnan(times[row]) ? INFINITY : times[row]; });
  }
  return units;
}

bool IsFilled(const Series& series, int row, bool words) {
  return !std::isnan(series.numbers[row]) || series.IsWord(row) || (words && !series.Word(row).empty());
}

void Skip(const Frame& frame, int row, std::string_view reason, v1::RouteCard& card) {
  card.set_skipped_row_count(card.skipped_row_count() + 1);
  // No one reason may crowd out the others.
  if (card.skipped_rows_size() == kMaxAnswers ||
      std::ranges::count(card.skipped_rows(), reason, &common::v1::RowProblem::reason) == kMaxAnswers / 4)
    return;
  common::v1::RowProblem& problem = *card.add_skipped_rows();
  problem.set_source_row(frame.source_row(row));
  problem.set_reason(reason);
}

absl::StatusOr<std::vector<Unit>> ReadUnits(const Frame& frame, Names& aggregates, v1::RouteCard& card) {
  return IsLog(card.settings()) ? ReadLog(frame, aggregates, card) : ReadRoutes(frame, aggregates, card);
}

}  // namespace tundish::route
