// Simulated mill motors: their daily readings as they wear, and their vibration. Nothing is fitted to a
// plant.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "common/table/table.h"

namespace tundish::simulator {

// A row for each motor and day: motor, day, load_pct, bearing_temp_c, winding_temp_c, vibration_mm_s,
// envelope_g, current_a, and failed, which is 1 on the day of a failure. Bearings or windings wear out, and a
// few motors fail without warning. About `running_share` of the motors are still running at their last row.
absl::StatusOr<Table> SimulateMotorFleet(int motors, double running_share, uint32_t seed);

// The bearing of the simulated records: balls, their diameter and the pitch diameter.
inline constexpr std::string_view kSimulatedBearing = "12,18,105";

enum class Impacts { kNone, kOuterRace, kInnerRace, kBall, kOnceARevolution };

struct MotorVibration {
  double rate_hz = 20'000;
  double rpm = 1480;
  double seconds = 2;
  Impacts impacts = Impacts::kNone;
  // Where impacts ring.
  double resonance_hz = 4300;
  // Velocity RMS at 1x, 2x and so on.
  std::vector<double> harmonics_mm_s = {0.8, 0.2};
  uint32_t seed = 0;
};

// Acceleration in g, with noise and the tone of a gear.
std::vector<float> SimulateVibration(const MotorVibration& motor);

// The same as a table of time_s and acceleration_g. `fault` is none, outer, inner, ball, unbalance,
// misalignment or looseness.
absl::StatusOr<Table> SimulateVibrationRecord(std::string_view fault, uint32_t seed);

}  // namespace tundish::simulator
