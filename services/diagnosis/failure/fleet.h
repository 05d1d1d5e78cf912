// The machines that report to one model. Each call works within one transaction.
#pragma once

#include "services/diagnosis/failure/machine.h"

namespace tundish::diagnosis::failure {

// It refers to what it is given. `windows` are resolved.
struct Fleet {
  absl::Status Report(const Readings& readings, v1::ReportReadingsResponse& response);
  absl::Status Repair(const std::string& name, const std::string& time, v1::MachineRisk& risk);
  // Least healthy first. A machine whose state another version made is answered from that state.
  absl::StatusOr<std::vector<v1::MachineRisk>> List();
  absl::Status Trend(const std::string& name, v1::GetMachineTrendResponse& response);

  const FailureModel& model;
  const v1::Windows& windows;
  MachineStore store;
};

}  // namespace tundish::diagnosis::failure
