// One reporting machine, as the live model sees its stored state.
#pragma once

#include "services/diagnosis/failure/failure_model.h"
#include "services/diagnosis/failure/machine_store.h"

namespace tundish::diagnosis::failure {

// For one transaction. It refers to all that it is given.
class Machine {
 public:
  // The newest readings are kept, to filter them again after a late one or for another version. The filters
  // have forgotten older ones.
  static constexpr int kKeptReadings = 2000;

  // `state` is empty for a machine that is new.
  Machine(const FailureModel& model, MachineStore& store, std::string_view name, stored::Machine state);

  // What became of a reading.
  struct Receipt {
    enum Kind { kAccepted, kLate, kRepeated, kRefused } kind = kAccepted;
    std::string reason;
  };
  // `values` are of the model's sensors.
  absl::StatusOr<Receipt> Report(const Readings::Row& row, std::span<const double> values);

  // Without a time, it is after the latest reading.
  absl::Status Repair(std::optional<double> time);

  // Filters the stored readings again, if a late one or another version has made that necessary.
  absl::Status CatchUp();
  // The same in any case. `visit` gets each reading that was filtered, and the condition after it.
  absl::Status Replay(absl::FunctionRef<void(std::span<const double>, const Condition&)> visit);

  absl::Status Save();

  bool has_reported() const { return state_.has_last_time() || state_.has_repair_time(); }
  int stored_readings() const { return state_.stored_readings(); }
  const Condition& condition() const { return condition_; }
  void Assess(const v1::Windows& windows, v1::MachineRisk& risk) const;

 private:
  // Why a reading at that time cannot be taken; "" if it can.
  std::string Admit(double time);
  absl::StatusOr<Receipt> Insert(double time, stored::Reading reading);
  // Returns whether there was anything to filter.
  bool Filter(double time, const stored::Reading& reading);

  const FailureModel& model_;
  MachineStore& store_;
  const std::string_view name_;
  stored::Machine state_;
  // Of each of the model's sensors in the state's.
  std::vector<int> places_;
  Condition condition_;
  bool is_behind_ = false;
  std::vector<double> values_;
};

}  // namespace tundish::diagnosis::failure
