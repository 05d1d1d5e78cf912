// A request's samples, from whichever form they came in.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "common/table/table.h"
#include "tundish/diagnosis/v1/vibration.pb.h"

namespace tundish::diagnosis::vibration {

struct Unit {
  std::string_view name;
  bool of_acceleration = true;
  // In mm/s² or mm/s. 0 if the record is not calibrated.
  double millimetres = 0;
};

// Finite, not all the same, and in `unit`.
struct Record {
  std::string source;
  std::vector<float> samples;
  double rate_hz = 0;
  Unit unit;
  std::vector<std::string> notes;
};

absl::StatusOr<Record> ReadRecord(const v1::AnalyseVibrationRequest& request);

// What a file holds.
struct Recording {
  std::string source;
  std::vector<float> samples;
  // 0 if the file does not say.
  double rate_hz = 0;
  // "its header", or the column of times.
  std::string rate_source;
  // As the header has it, if it does.
  std::string unit;
};

// `rate_hz`, if it is not 0, settles whether bare times are seconds, milliseconds or microseconds.
absl::StatusOr<Recording> ReadTableRecording(const Table& table, std::string_view channel, double rate_hz);

// Times are rounded, and clocks differ a little.
inline bool RatesAgree(double one, double other) { return std::abs(one / other - 1) < 0.005; }

}  // namespace tundish::diagnosis::vibration
