#include "tests/services/diagnosis/vibration/bearing_records.h"

#include <cstring>

#include "common/base/enum_words.h"
#include "common/base/files.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/datasets/frame.h"
#include "common/table_readers/formats.h"
#include "tests/support/paths.h"

namespace tundish::test {

diagnosis::v1::AnalyseVibrationRequest RequestOf(const simulator::MotorVibration& motor) {
  const std::vector<float> samples = simulator::SimulateVibration(motor);
  diagnosis::v1::AnalyseVibrationRequest request;
  request.mutable_samples()->Assign(samples.begin(), samples.end());
  request.set_rate_hz(motor.rate_hz);
  request.set_rpm(motor.rpm);
  request.set_bearing(simulator::kSimulatedBearing);
  return request;
}

absl::StatusOr<std::map<std::string, BearingTally>> TallyBearingRecords(int seconds) {
  namespace v1 = diagnosis::v1;
  ASSIGN_OR_RETURN(const Table table,
                   table_readers::ReadTableFile(DataPath("diagnosis/bearing_index.csv.gz")));
  ASSIGN_OR_RETURN(const auto index, datasets::Frame::Read(table, [](std::string_view) { return false; }));
  ASSIGN_OR_RETURN(const std::string packed, ReadFile(DataPath("diagnosis/bearing_signals.i16.gz")));
  ASSIGN_OR_RETURN(const std::string bytes, table_readers::Gunzip(packed));
  std::vector<int16_t> counts(bytes.size() / 2);
  std::memcpy(counts.data(), bytes.data(), 2 * counts.size());

  std::map<std::string, BearingTally> tallies;
  for (int row = 0; row < index.rows(); ++row) {
    const auto text = [&](const char* name) { return index.columns()[*index.Find(name)].Text(row); };
    const auto number = [&](const char* name) { return index.columns()[*index.Find(name)].numbers[row]; };
    v1::AnalyseVibrationRequest request;
    request.set_rate_hz(number("sample_rate_hz"));
    request.set_rpm(number("rpm"));
    request.set_scale(number("g_per_count"));
    request.set_bearing(absl::StrCat(text("n_balls"), ",", text("ball_diam_in"), ",", text("pitch_diam_in")));
    const std::vector<std::string> groups = text("fault") == "normal" ? std::vector<std::string>{"healthy"}
                                            : text("rig") == "mfpt"
                                                ? std::vector<std::string>{"mfpt"}
                                                : std::vector<std::string>{"cwru", "cwru " + text("fault")};
    const int length = seconds == 0 ? number("n_samples") : seconds * request.rate_hz();
    for (int start = 0; start + length <= number("n_samples"); start += length) {
      const auto first = counts.begin() + static_cast<int>(number("offset")) + start;
      request.mutable_samples()->Assign(first, first + length);
      v1::AnalyseVibrationResponse response;
      RETURN_IF_ERROR(diagnosis::AnalyseVibration(request, response));
      const bool named = Squeezed(EnumWord(response.likeliest_fault())) == Squeezed(text("fault"));
      const bool alarm = response.fault() != v1::BEARING_FAULT_NONE;
      for (const std::string& group : groups) {
        BearingTally& tally = tallies[group];
        ++tally.records;
        tally.named += named;
        tally.alarms += alarm;
        tally.named_with_alarm += named && alarm;
      }
    }
  }
  return tallies;
}

}  // namespace tundish::test
