#include "services/diagnosis/failure/machine.h"

#include "common/base/status.h"

namespace tundish::diagnosis::failure {
namespace {

constexpr int kTrackNumbers = 6;

double ValueAt(const stored::Reading& reading, int place) {
  return place < reading.values_size() ? reading.values(place) : NAN;
}

}  // namespace

Machine::Machine(const FailureModel& model, MachineStore& store, std::string_view name, stored::Machine state)
    : model_(model),
      store_(store),
      name_(name),
      state_(std::move(state)),
      condition_(model.sensor_names.size()) {
  if (!has_reported()) state_.set_dated(model.saved.dated());
  is_behind_ = state_.has_last_time() && state_.filter_sha256() != model.filter_sha256;
  for (int s = 0; s < model.sensor_names.size(); ++s) {
    const std::string& sensor = model.sensor_names[s];
    const bool is_in_line = s < state_.sensors_size() && state_.sensors(s) == sensor;
    const int place = is_in_line ? s : std::ranges::find(state_.sensors(), sensor) - state_.sensors().begin();
    if (place == state_.sensors_size()) state_.add_sensors(sensor);
    places_.push_back(place);
    if (sensor == state_.outside()) condition_.outside = s;
    if (kTrackNumbers * (place + 1) > state_.tracks_size()) continue;
    const double* numbers = state_.tracks().data() + kTrackNumbers * place;
    condition_.tracks[s] = {numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]};
  }
  condition_.after_repair = state_.has_repair_time();
  // Readings on another kind of clock mean nothing to this version.
  if (!state_.has_time() || state_.dated() != model.saved.dated()) return;
  condition_.first_time = state_.first_time();
  condition_.time = state_.time();
  condition_.readings = state_.readings();
}

std::string Machine::Admit(double time) {
  const auto text = [&](double at) { return datasets::TimeAsText(at, state_.dated()); };
  if (state_.dated() != model_.saved.dated())
    return "the machine's earlier times were not of this kind, dates or numbers; forget the machine first";
  if (state_.has_last_time() && time > state_.last_time() + 20 * model_.saved.longest_life()) {
    return absl::StrCat("its time is many lifetimes after the machine's latest, ", text(state_.last_time()),
                        "; if it is right, record a repair first");
  }
  if (!state_.has_repair_time() || time > state_.repair_time()) return "";
  if (!model_.saved.time_is_age() || state_.has_last_time() || time > state_.repair_time() / 2)
    return absl::StrCat("it is from before the repair at ", text(state_.repair_time()));
  // The clock has started again.
  state_.clear_repair_time();
  condition_.after_repair = false;
  return "";
}

absl::StatusOr<Machine::Receipt> Machine::Report(const Readings::Row& row, std::span<const double> values) {
  stored::Reading reading;
  reading.mutable_values()->Resize(state_.sensors_size(), NAN);
  for (int s = 0; s < values.size(); ++s) reading.set_values(places_[s], values[s]);
  reading.set_stopped(row.stopped);
  reading.set_failed(row.failed && model_.saved.failure_marks_rows());
  if (std::string reason = Admit(row.time); !reason.empty())
    return Receipt{Receipt::kRefused, std::move(reason)};
  if (state_.has_last_time() && row.time <= state_.last_time()) return Insert(row.time, std::move(reading));
  // It runs again, so it has been repaired.
  if (state_.failed() && !reading.failed()) RETURN_IF_ERROR(Repair(std::nullopt));
  store_.AddReading(name_, row.time, reading);
  state_.set_stored_readings(state_.stored_readings() + 1);
  Filter(row.time, reading);
  return Receipt{};
}

absl::StatusOr<Machine::Receipt> Machine::Insert(double time, stored::Reading reading) {
  std::optional<stored::Reading> known;
  RETURN_IF_ERROR(store_.Readings(name_, time, time, [&](double, const stored::Reading& at) { known = at; }));
  if (known) {
    bool adds = (reading.failed() && !known->failed()) || (reading.stopped() && !known->stopped());
    for (int place = 0; place < reading.values_size(); ++place) {
      const double old = ValueAt(*known, place);
      if (std::islessgreater(old, reading.values(place))) {
        return Receipt{
            Receipt::kRefused,
            absl::StrCat("the machine has another reading of ", Quoted(state_.sensors(place)),
                         " at that time; if its clock has started again, record the repair first")};
      }
      adds = adds || (std::isnan(old) && !std::isnan(reading.values(place)));
      if (!std::isnan(old)) reading.set_values(place, old);
    }
    if (!adds) return Receipt{Receipt::kRepeated};
    reading.set_failed(reading.failed() || known->failed());
    reading.set_stopped(reading.stopped() || known->stopped());
    RETURN_IF_ERROR(store_.DropReadings(name_, time, time));
  }
  store_.AddReading(name_, time, reading);
  is_behind_ = true;
  return Receipt{Receipt::kLate};
}

bool Machine::Filter(double time, const stored::Reading& reading) {
  const bool was_down = state_.failed() && reading.failed();
  state_.set_last_time(time);
  state_.set_stopped(reading.stopped());
  state_.set_failed(reading.failed());
  values_.clear();
  for (const int place : places_) values_.push_back(ValueAt(reading, place));
  if (was_down || reading.stopped() ||
      std::ranges::all_of(values_, [](double value) { return std::isnan(value); }))
    return false;
  Advance(model_.sensors(), time, values_, condition_);
  return true;
}

absl::Status Machine::Repair(std::optional<double> time) {
  if (state_.dated() != model_.saved.dated())
    return FailedPrecondition("the machine's times are not of the live version's kind; forget it instead");
  if (time && state_.has_repair_time() && *time < state_.repair_time()) {
    return InvalidArgument("a later repair has been recorded, at ",
                           datasets::TimeAsText(state_.repair_time(), state_.dated()));
  }
  if (time || state_.has_last_time()) state_.set_repair_time(time.value_or(state_.last_time()));
  RETURN_IF_ERROR(store_.DropReadings(name_, -kEver, state_.repair_time()));
  condition_.readings = 0;
  return Replay([](auto, const auto&) {});
}

absl::Status Machine::CatchUp() {
  return is_behind_ ? Replay([](auto, const auto&) {}) : absl::OkStatus();
}

absl::Status Machine::Replay(absl::FunctionRef<void(std::span<const double>, const Condition&)> visit) {
  if (state_.dated() != model_.saved.dated()) return absl::OkStatus();
  const Condition before = std::exchange(condition_, Condition(places_.size()));
  condition_.after_repair = state_.has_repair_time();
  state_.clear_last_time();
  state_.clear_stopped();
  state_.clear_failed();
  int count = 0;
  RETURN_IF_ERROR(store_.Readings(name_, -kEver, kEver, [&](double time, const stored::Reading& reading) {
    ++count;
    if (!Filter(time, reading)) return;
    // The life's first readings may have been dropped.
    if (before.readings > 0) condition_.first_time = std::min(condition_.first_time, before.first_time);
    visit(values_, condition_);
  }));
  if (count >= kKeptReadings && condition_.readings > 0)
    condition_.readings = std::max(condition_.readings, before.readings);
  state_.set_stored_readings(count);
  is_behind_ = false;
  return absl::OkStatus();
}

absl::Status Machine::Save() {
  if (state_.dated() != model_.saved.dated()) return absl::OkStatus();
  RETURN_IF_ERROR(CatchUp());
  if (state_.stored_readings() > kKeptReadings * 5 / 4) {
    RETURN_IF_ERROR(store_.KeepNewestReadings(name_, kKeptReadings));
    state_.set_stored_readings(kKeptReadings);
  }
  state_.set_filter_sha256(model_.filter_sha256);
  state_.clear_tracks();
  state_.mutable_tracks()->Resize(kTrackNumbers * state_.sensors_size(), NAN);
  for (int s = 0; s < places_.size(); ++s) {
    const Track& track = condition_.tracks[s];
    std::ranges::copy(std::array{track.time, track.level, track.slope, track.level_variance, track.covariance,
                                 track.slope_variance},
                      state_.mutable_tracks()->begin() + kTrackNumbers * places_[s]);
  }
  state_.set_first_time(condition_.first_time);
  condition_.readings > 0 ? state_.set_time(condition_.time) : state_.clear_time();
  state_.set_readings(condition_.readings);
  state_.set_outside(condition_.outside < 0 ? "" : model_.sensor_names[condition_.outside]);
  store_.Save(name_, state_);
  return absl::OkStatus();
}

void Machine::Assess(const v1::Windows& windows, v1::MachineRisk& risk) const {
  risk.set_machine(name_);
  risk.set_state(!state_.has_last_time() ? "repaired"
                 : state_.failed()       ? "failed"
                 : state_.stopped()      ? "stopped"
                                         : "running");
  model_.Assess(condition_, windows, risk);
}

}  // namespace tundish::diagnosis::failure
