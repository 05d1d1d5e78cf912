#include "services/diagnosis/failure/lives.h"

#include "common/base/status.h"

namespace tundish::diagnosis::failure {
namespace {

std::vector<int> ByTime(const Readings& readings, std::vector<int> rows) {
  std::ranges::stable_sort(rows, {}, [&](int row) { return readings.rows[row].time; });
  return rows;
}

// A machine's rows in order of time, in several runs if its clock starts again after each failure.
std::vector<std::vector<int>> RunsOf(const Readings& readings, const std::vector<int>& rows) {
  const auto time = [&](int row) { return readings.rows[row].time; };
  const std::vector<int> sorted = ByTime(readings, rows);
  if (std::ranges::adjacent_find(sorted, {}, time) == sorted.end()) return {sorted};
  std::vector<std::vector<int>> runs(1);
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i > 0 && readings.rows[rows[i - 1]].failed && !readings.rows[rows[i]].failed &&
        time(rows[i]) < time(rows[i - 1]) && time(rows[i]) <= time(runs.back()[0]))
      runs.emplace_back();
    runs.back().push_back(rows[i]);
  }
  for (std::vector<int>& run : runs) run = ByTime(readings, std::move(run));
  return runs;
}

absl::Status CheckAgree(const Readings& readings, int one, int other) {
  for (const datasets::Series* sensor : readings.sensors) {
    if (sensor == nullptr || !std::islessgreater(sensor->numbers[one], sensor->numbers[other])) continue;
    const Readings::Row& row = readings.rows[one];
    return InvalidArgument(readings.frame->Where(one), " and row ", readings.frame->source_row(other),
                           " are both of machine ", Quoted(readings.machines[row.machine]), " at time ",
                           datasets::TimeAsText(row.time, readings.dated), ", and differ in ",
                           Quoted(sensor->name), "; give each life a name of its own, or mark its failure");
  }
  return absl::OkStatus();
}

}  // namespace

bool FailureMarksRows(const Readings& readings) {
  std::vector<int> seen(readings.machines.size());
  return std::ranges::any_of(readings.rows, [&](const Readings::Row& row) {
    return row.machine >= 0 && row.problem.empty() && (seen[row.machine] |= row.failed ? 1 : 2) == 3;
  });
}

absl::StatusOr<std::vector<Life>> CutIntoLives(Readings& readings, bool marks_rows) {
  std::vector<Life> lives;
  for (const std::vector<int>& rows : readings.RowsByMachine()) {
    for (const std::vector<int>& run : RunsOf(readings, rows)) {
      for (size_t i = 0; i < run.size(); ++i) {
        Readings::Row& row = readings.rows[run[i]];
        const bool repeats = i > 0 && row.time == readings.rows[run[i - 1]].time;
        if (repeats) RETURN_IF_ERROR(CheckAgree(readings, run[i - 1], run[i]));
        const bool has_ended = i > 0 && marks_rows && lives.back().failed && row.time > lives.back().end;
        if (has_ended && row.failed) {
          row.problem = "the machine had failed already";
          continue;
        }
        if (i == 0 || has_ended)
          lives.push_back({.machine = row.machine, .start = row.time, .after_repair = i > 0});
        lives.back().rows.push_back(run[i]);
        lives.back().end = row.time;
        lives.back().failed = lives.back().failed || row.failed;
      }
    }
  }
  return lives;
}

}  // namespace tundish::diagnosis::failure
