#include "services/diagnosis/failure/predictions.h"

#include "common/base/status.h"

namespace tundish::diagnosis::failure {
namespace {

constexpr int64_t kMostAnswers = 500'000;

// By row. A row that is to have no answer has none here; one that has a problem has an empty one.
using Answers = std::map<int, v1::MachineRisk>;

void AnswerLife(const FailureModel& model, const Life& life, const v1::Windows& windows,
                absl::FunctionRef<bool(int row)> is_wanted, Readings& readings, Answers& answers) {
  Condition condition(model.sensor_names.size());
  condition.after_repair = life.after_repair;
  std::vector<double> values;
  for (const int r : life.rows) {
    Readings::Row& row = readings.rows[r];
    if (!row.problem.empty()) continue;
    const bool is_read = !row.stopped && readings.Values(r, values);
    if (is_read) Advance(model.sensors(), row.time, values, condition);
    if (!is_wanted(r)) continue;
    if (condition.readings == 0) row.problem = "the machine has had no reading while running";
    v1::MachineRisk& risk = answers[r];
    model.Assess(condition, windows, risk);
    if (!is_read && condition.readings > 0)
      risk.add_flags(absl::StrCat("as at its reading of ", risk.time()));
  }
}

absl::StatusOr<Table> TableOf(const Readings& readings, const v1::Windows& windows, const Answers& answers) {
  std::vector<Column> columns;
  for (const char* name :
       {"row", "unit", "time", "within", "probability", "health", "remaining", "flags", "error"})
    columns.emplace_back(name);
  for (const auto& [r, risk] : answers) {
    const Readings::Row& row = readings.rows[r];
    const std::string time = readings.dated && row.machine >= 0 ? datasets::TimeAsText(row.time, true) : "";
    const std::string flags = absl::StrJoin(risk.flags(), "; ");
    for (int w = 0; w < windows.lengths_size(); ++w) {
      columns[0].AddNumber(r + 1);
      columns[1].AddText(row.machine < 0 ? std::string_view() : readings.machines[row.machine]);
      readings.dated ? columns[2].AddText(time) : columns[2].AddNumber(row.time);
      columns[3].AddNumber(windows.lengths(w));
      columns[4].AddNumber(risk.probabilities().empty() ? NAN : risk.probabilities(w));
      columns[5].AddNumber(risk.has_health() ? risk.health() : NAN);
      columns[6].AddNumber(risk.has_remaining() ? risk.remaining() : NAN);
      columns[7].AddText(flags);
      columns[8].AddText(row.problem.empty() ? ""
                                             : absl::StrCat(readings.frame->Where(r), ", ", row.problem));
    }
  }
  return Table::Make("", std::move(columns));
}

}  // namespace

absl::StatusOr<Table> PredictHistories(const Call& call, const FailureModel& model,
                                       const datasets::Frame& frame, const v1::Windows& windows,
                                       bool latest_only) {
  if (frame.rows() == 0) return InvalidArgument(frame.source(), " has no rows below its header");
  ASSIGN_OR_RETURN(Readings readings, model.Read(frame, /*all_sensors=*/true));
  ASSIGN_OR_RETURN(const std::vector<Life> lives, CutIntoLives(readings, model.saved.failure_marks_rows()));
  Answers answers;
  int64_t wanted = latest_only ? readings.machines.size() : frame.rows();
  std::vector<int> latest(readings.machines.size(), -1);
  for (int r = 0; r < frame.rows(); ++r) wanted += latest_only && !readings.rows[r].problem.empty();
  if (wanted * windows.lengths_size() > kMostAnswers) {
    return InvalidArgument(
        wanted, " rows times ", windows.lengths_size(),
        " windows are more than the limit of 500,000 answers; ask for each machine's latest");
  }
  for (const Life& life : lives) {
    for (const int r : life.rows) {
      if (readings.rows[r].problem.empty()) latest[life.machine] = r;
    }
  }
  for (const Life& life : lives) {
    RETURN_IF_ERROR(call.CheckWanted());
    AnswerLife(
        model, life, windows, [&](int r) { return !latest_only || r == latest[life.machine]; }, readings,
        answers);
  }
  for (int r = 0; r < frame.rows(); ++r) {
    if (!readings.rows[r].problem.empty()) answers.try_emplace(r);
  }
  return TableOf(readings, windows, answers);
}

}  // namespace tundish::diagnosis::failure
