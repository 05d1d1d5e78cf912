// A table's rows as units and their ways through the plant.
#pragma once

#include <absl/container/inlined_vector.h>

#include <span>

#include "common/datasets/frame.h"
#include "services/route/names.h"
#include "tundish/route/v1/card.pb.h"

namespace tundish::route {

// The aggregate with the number 0, where every unit begins.
inline constexpr std::string_view kStart = "(start)";
inline constexpr int kMaxAggregates = 1000;

// Consecutive reports from one aggregate are one visit.
struct Visit {
  // Names::kNone if its rows do not say.
  int aggregate = 0;
  // How many of the unit's rows are known when it leaves.
  int end = 0;
};

struct Unit {
  void AddStep(int aggregate, int row);
  // The rows of a visit.
  std::span<const int> RowsOf(int visit) const;

  // In order of time.
  absl::InlinedVector<int, 2> rows;
  // The first is at the start, and has no rows.
  absl::InlinedVector<Visit, 2> visits = {{}};
  // A log's rows with neither a step nor a time. They give the unit's outcome, overruling its other rows.
  std::vector<int> summaries;
};

// Rows that have the same id, which may be empty for a unit of its own, in order of `times` and then of the
// table. The units are in the order of their first rows.
std::vector<std::vector<int>> RowsByUnit(std::span<const std::string> ids, std::span<const double> times);

// In a column of `words`, "none" is one of them.
bool IsFilled(const datasets::Series& series, int row, bool words);

// Adds to the card's skipped rows.
void Skip(const datasets::Frame& frame, int row, std::string_view reason, v1::RouteCard& card);

// The finished and unfinished units of a history. A table of one fork is read as a log whose units have one
// step. It adds to `aggregates`, which has the start.
absl::StatusOr<std::vector<Unit>> ReadUnits(const datasets::Frame& frame, Names& aggregates,
                                            v1::RouteCard& card);

}  // namespace tundish::route
