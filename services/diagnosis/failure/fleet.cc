#include "services/diagnosis/failure/fleet.h"

#include <absl/strings/numbers.h>

#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish::diagnosis::failure {
namespace {

constexpr int kMostPoints = 500;

void Count(const Machine::Receipt& receipt, const Readings& readings, int row,
           v1::ReportReadingsResponse& response) {
  using Receipt = Machine::Receipt;
  response.set_accepted(response.accepted() +
                        (receipt.kind == Receipt::kAccepted || receipt.kind == Receipt::kLate));
  response.set_late(response.late() + (receipt.kind == Receipt::kLate));
  response.set_repeated(response.repeated() + (receipt.kind == Receipt::kRepeated));
  if (receipt.kind != Receipt::kRefused) return;
  response.set_refused(response.refused() + 1);
  ListProblem(*readings.frame, row, receipt.reason, *response.mutable_problems());
}

// A record leaves out a sensor that was not read, so a NaN in one is a fault of the sender's.
void NameNans(const Readings& readings, int row, v1::ReportReadingsResponse& response) {
  for (const datasets::Series* sensor : readings.sensors) {
    if (sensor == nullptr || sensor->absent.empty() || sensor->absent[row] ||
        !std::isnan(sensor->numbers[row]))
      continue;
    ListProblem(*readings.frame, row, Quoted(sensor->name) + " is NaN; the other sensors were stored",
                *response.mutable_problems());
  }
}

absl::StatusOr<double> ReadTime(const std::string& text, bool dated) {
  datasets::Series series{"time", {NAN}, {std::string(Trimmed(text))}};
  if (!absl::SimpleAtod(text, series.numbers.data())) series.numbers = {NAN};
  ASSIGN_OR_RETURN(const datasets::Times times, datasets::ReadTimes(series));
  if (times.dated == dated && std::abs(times.values[0]) < kEver) return times.values[0];
  return InvalidArgument("the time ", Quoted(text), " is not ",
                         dated ? "a date such as 2026-03-01T08:00Z" : "a number",
                         ", as this model's times are");
}

}  // namespace

absl::Status Fleet::Report(const Readings& readings, v1::ReportReadingsResponse& response) {
  absl::flat_hash_map<std::string, stored::Machine> states;
  RETURN_IF_ERROR(store.Load(readings.machines, [&](std::string_view name, stored::Machine& state) {
    states[name] = std::move(state);
  }));
  for (int r = 0; r < readings.rows.size(); ++r) {
    if (!readings.rows[r].problem.empty())
      Count({Machine::Receipt::kRefused, readings.rows[r].problem}, readings, r, response);
  }
  std::vector<double> values;
  for (std::vector<int>& rows : readings.RowsByMachine()) {
    const std::string& name = readings.machines[readings.rows[rows[0]].machine];
    Machine machine(model, store, name, std::move(states[name]));
    std::ranges::stable_sort(rows, {}, [&](int r) { return readings.rows[r].time; });
    for (const int r : rows) {
      const Readings::Row& row = readings.rows[r];
      if (!row.problem.empty()) continue;
      Machine::Receipt receipt{Machine::Receipt::kRefused, "every sensor is empty or NaN"};
      if (readings.Values(r, values) || row.stopped || row.failed) {
        ASSIGN_OR_RETURN(receipt, machine.Report(row, values));
      }
      Count(receipt, readings, r, response);
      if (receipt.kind != Machine::Receipt::kRefused) NameNans(readings, r, response);
    }
    if (!machine.has_reported()) continue;
    RETURN_IF_ERROR(machine.Save());
    machine.Assess(windows, *response.add_machines());
  }
  return store.Flush();
}

absl::Status Fleet::Repair(const std::string& name, const std::string& time, v1::MachineRisk& risk) {
  std::optional<double> when;
  if (!time.empty()) {
    ASSIGN_OR_RETURN(when, ReadTime(time, model.saved.dated()));
  }
  ASSIGN_OR_RETURN(stored::Machine state, store.Require(name));
  Machine machine(model, store, name, std::move(state));
  RETURN_IF_ERROR(machine.Repair(when));
  RETURN_IF_ERROR(machine.Save());
  machine.Assess(windows, risk);
  return store.Flush();
}

absl::StatusOr<std::vector<v1::MachineRisk>> Fleet::List() {
  std::vector<v1::MachineRisk> risks;
  RETURN_IF_ERROR(store.LoadAll([&](std::string_view name, stored::Machine& state) {
    Machine(model, store, name, std::move(state)).Assess(windows, risks.emplace_back());
  }));
  std::ranges::sort(risks, {}, [](const v1::MachineRisk& risk) {
    return std::tuple(!risk.has_health(), risk.health(), std::string_view(risk.machine()));
  });
  return risks;
}

absl::Status Fleet::Trend(const std::string& name, v1::GetMachineTrendResponse& response) {
  ASSIGN_OR_RETURN(stored::Machine state, store.Require(name));
  Machine machine(model, store, name, std::move(state));
  auto& sensors = *response.mutable_sensors();
  for (const std::string& sensor : model.sensor_names) sensors.Add()->set_name(sensor);
  const int stride = machine.stored_readings() / kMostPoints + 1;
  const double latest = machine.condition().time;
  int count = 0;
  RETURN_IF_ERROR(machine.Replay([&](std::span<const double> values, const Condition& condition) {
    if (++count % stride != 0 && condition.time != latest) return;
    model.Assess(condition, windows, *response.add_points());
    for (int s = 0; s < sensors.size(); ++s) {
      sensors[s].add_readings(values[s]);
      sensors[s].add_levels(std::isnan(condition.tracks[s].time) ? NAN : condition.tracks[s].level);
    }
  }));
  machine.Assess(windows, *response.mutable_machine());
  for (int s = 0; s < sensors.size(); ++s) {
    const stored::Sensor& sensor = model.sensors().sensors(s);
    const Track& track = machine.condition().tracks[s];
    if (IsCurrent(sensor, track, machine.condition().time))
      sensors[s].set_departure((track.level - sensor.healthy_mean()) / sensor.healthy_deviation());
  }
  std::ranges::stable_sort(sensors, {},
                           [](const v1::SensorTrend& sensor) { return -std::abs(sensor.departure()); });
  return absl::OkStatus();
}

}  // namespace tundish::diagnosis::failure
