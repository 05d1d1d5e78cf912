#include "services/diagnosis/failure/readings.h"

#include <absl/strings/match.h>

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish::diagnosis::failure {
namespace {

using datasets::Series;

const Series* ColumnOf(const datasets::Frame& frame, const std::string& name) {
  const std::optional<int> place = name.empty() ? std::nullopt : frame.Find(name);
  return place ? &frame.columns()[*place] : nullptr;
}

std::string Refusal(const Series& series, int row, std::string_view wanted) {
  const std::string cell = series.Text(row);
  return absl::StrCat("column ", Quoted(series.name), ": ",
                      cell.empty() ? "an empty cell or NaN" : Quoted(cell), " is not ", wanted);
}

// What the cell says about the machine's being down, in a column of failures or, with `one_is_up`, of
// running.
bool IsDown(const Series* series, int row, bool one_is_up, std::string& problem) {
  if (series == nullptr) return false;
  const double number = series->numbers[row];
  if (number == 0 || number == 1) return (number == 1) != one_is_up;
  if (std::isnan(number) && !series->IsWord(row)) return false;
  const std::string word = absl::StrCat(" ", Squeezed(series->Text(row)), " ");
  if (absl::StrContains(" true yes y x on wahr ja да 是 ", word)) return !one_is_up;
  if (absl::StrContains(" false no n off falsch nein нет 否 ", word)) return one_is_up;
  if (absl::StrContains(" failed failure broken stopped ", word)) return true;
  if (!absl::StrContains(" running ok normal censored ", word))
    problem = Refusal(*series, row, "1 or 0, true or false, yes or no");
  return false;
}

}  // namespace

absl::StatusOr<Readings> Readings::Of(const datasets::Frame& frame, const v1::FailureSettings& settings,
                                      std::span<const std::string_view> ids) {
  const Series* units = ColumnOf(frame, settings.unit());
  if (ids.empty()) RETURN_IF_ERROR(frame.Require(settings.unit()).status());
  ASSIGN_OR_RETURN(const int time_column, frame.Require(settings.time()));
  ASSIGN_OR_RETURN(const datasets::Times times, datasets::ReadTimes(frame.columns()[time_column]));
  const Series *failed = ColumnOf(frame, settings.failed()), *running = ColumnOf(frame, settings.running());
  const bool one_is_up = failed != nullptr && Squeezed(failed->name) == "censored";

  Readings readings{.frame = &frame, .rows = std::vector<Row>(frame.rows()), .dated = times.dated};
  absl::flat_hash_map<std::string, int> places;
  std::string buffer;
  for (int r = 0; r < frame.rows(); ++r) {
    Row& row = readings.rows[r];
    row.time = times.values[r];
    row.failed = IsDown(failed, r, one_is_up, row.problem);
    row.stopped = IsDown(running, r, true, row.problem);
    const std::string cell = units == nullptr ? "" : units->Text(r);
    const std::string_view name = CanonicalName(cell.empty() && !ids.empty() ? ids[r] : cell, buffer);
    if (name.empty() || name.size() > kMaxNameBytes || absl::StrContains(name, '\0')) {
      row.problem =
          absl::StrCat("column ", Quoted(settings.unit()), " must name the machine, in 1 to 1,024 bytes");
    } else if (!(std::abs(row.time) < 1e19)) {
      row.problem = Refusal(frame.columns()[time_column], r, times.dated ? "a date" : "a number or a date");
    } else {
      const auto [place, is_new] = places.try_emplace(name, places.size());
      if (is_new) readings.machines.emplace_back(name);
      row.machine = place->second;
    }
  }
  return readings;
}

absl::StatusOr<std::vector<std::string>> Readings::BindSensors(std::span<const std::string> names) {
  std::vector<std::string> lacking;
  sensors.clear();
  for (const std::string& name : names) {
    const Series* series = sensors.emplace_back(ColumnOf(*frame, name));
    if (series == nullptr) {
      lacking.push_back(name);
      continue;
    }
    RETURN_IF_ERROR(series->ambiguity);
    for (int r = 0; r < rows.size(); ++r) {
      if (rows[r].problem.empty() && (series->IsWord(r) || std::abs(series->numbers[r]) > 1e30))
        rows[r].problem = Refusal(*series, r, "a reading");
    }
  }
  return lacking;
}

bool Readings::Values(int row, std::vector<double>& values) const {
  values.clear();
  for (const Series* series : sensors) values.push_back(series == nullptr ? NAN : series->numbers[row]);
  return !std::ranges::all_of(values, [](double value) { return std::isnan(value); });
}

std::vector<std::vector<int>> Readings::RowsByMachine() const {
  std::vector<std::vector<int>> all(machines.size());
  for (int r = 0; r < rows.size(); ++r) {
    if (rows[r].machine >= 0) all[rows[r].machine].push_back(r);
  }
  return all;
}

void ListProblem(const datasets::Frame& frame, int row, std::string_view reason,
                 google::protobuf::RepeatedPtrField<common::v1::RowProblem>& list) {
  if (list.size() >= 100) return;
  common::v1::RowProblem& problem = *list.Add();
  problem.set_source_row(frame.source_row(row));
  problem.set_reason(reason);
}

}  // namespace tundish::diagnosis::failure
