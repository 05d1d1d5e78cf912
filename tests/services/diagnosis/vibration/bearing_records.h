// Simulated records, and those of CWRU and MFPT in the data folder.
#pragma once

#include "services/diagnosis/vibration/vibration.h"
#include "tools/simulator/motor_fleet.h"

namespace tundish::test {

diagnosis::v1::AnalyseVibrationRequest RequestOf(const simulator::MotorVibration& motor);

struct BearingTally {
  int records = 0;
  // The likeliest fault is the true one.
  int named = 0;
  int alarms = 0;
  int named_with_alarm = 0;
};

// By "cwru", "cwru ball", "cwru inner_race", "cwru outer_race", "mfpt" and "healthy". Each record is cut into
// windows of `seconds`, or taken whole if that is 0.
absl::StatusOr<std::map<std::string, BearingTally>> TallyBearingRecords(int seconds);

}  // namespace tundish::test
