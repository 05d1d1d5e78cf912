// Bearing faults on the CWRU and MFPT records, false alarms on noise, and the time that a record takes.
#include <absl/strings/numbers.h>

#include "common/base/status.h"
#include "common/table/csv_writer.h"
#include "tests/services/diagnosis/vibration/bearing_records.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/benchmark.h"
#include "tools/simulator/motor_fleet.h"

namespace tundish::bench {
namespace {

namespace v1 = diagnosis::v1;
using test::RequestOf;

absl::Status Accuracy(int seconds) {
  ASSIGN_OR_RETURN(auto tallies, test::TallyBearingRecords(seconds));
  const auto share = [&](const std::string& group, std::string_view what, int count,
                         std::optional<double> bound) {
    Report({.what = absl::StrCat(group, ", ", tallies[group].records,
                                 seconds == 0 ? " records: " : " seconds: ", what),
            .unit = "%",
            .tundish = 100.0 * count / tallies[group].records,
            .higher_is_better = group != "healthy",
            .bound = bound});
  };
  for (const std::string group : {"cwru", "cwru outer_race", "cwru inner_race", "cwru ball"}) {
    share(group, "likeliest right", tallies[group].named, group == "cwru" ? std::optional(80) : std::nullopt);
    share(group, "right, with an alarm", tallies[group].named_with_alarm, std::nullopt);
  }
  share("cwru", "an alarm", tallies["cwru"].alarms, std::nullopt);
  share("mfpt", "right, with an alarm", tallies["mfpt"].named_with_alarm, 100);
  share("healthy", "an alarm", tallies["healthy"].alarms, 0);
  return absl::OkStatus();
}

absl::Status FalseAlarms() {
  constexpr int kRecords = 1000;
  int alarms = 0;
  for (uint32_t seed = 0; seed < kRecords; ++seed) {
    v1::AnalyseVibrationResponse response;
    RETURN_IF_ERROR(diagnosis::AnalyseVibration(
        RequestOf({.rate_hz = 8000.0 * (1 + seed % 4), .seconds = 0.5 * (1 + seed % 5), .seed = seed}),
        response));
    alarms += response.fault() != v1::BEARING_FAULT_NONE;
  }
  Report({.what = "1,000 simulated healthy records: an alarm",
          .unit = "%",
          .tundish = 100.0 * alarms / kRecords,
          .bound = 0.5});
  return absl::OkStatus();
}

absl::Status Speed(const test::Stack& stack, double rate_hz, double seconds) {
  const v1::AnalyseVibrationRequest request =
      RequestOf({.rate_hz = rate_hz, .seconds = seconds, .impacts = simulator::Impacts::kInnerRace});
  Column column("g");
  for (const float sample : request.samples()) column.AddNumber(AsWritten(sample));
  ASSIGN_OR_RETURN(const Table table, Table::Make("", {std::move(column)}));
  const std::filesystem::path file = stack.folder() / "record.csv";
  RETURN_IF_ERROR(WritePrivateFile(file, ToCsv(table)));
  ASSIGN_OR_RETURN(const test::Ran peer,
                   test::RunProgram({test::SourcePath("tools/benchmarks/peers/run"),
                                     test::SourcePath("tools/benchmarks/peers/envelope.py"), file,
                                     absl::StrCat(rate_hz), "1480"}));
  double peer_seconds = 0;
  if (!absl::SimpleAtod(peer.output, &peer_seconds)) return absl::InternalError(peer.errors);

  ASSIGN_OR_RETURN(const client::Client client, stack.Connect("diagnosis"));
  v1::AnalyseVibrationResponse response;
  ASSIGN_OR_RETURN(const double call, MedianSeconds(9, [&] { return client.Call(request, response); }));
  if (response.fault() != v1::BEARING_FAULT_INNER_RACE) return absl::InternalError(response.summary());
  const std::string what = absl::StrCat(seconds, " s at ", rate_hz / 1000, " kHz, ");
  Report({.what = what + "over gRPC",
          .unit = "ms",
          .tundish = 1000 * call,
          .peer_name = "NumPy, in its process",
          .peer = 1000 * peer_seconds,
          .wanted_advantage = 2});
  ASSIGN_OR_RETURN(const double command, MedianSeconds(3, [&] {
                     return stack
                         .Run({"diagnosis", "vibration", file, "--rate", absl::StrCat(rate_hz), "--rpm",
                               "1480", "--bearing", request.bearing()})
                         .status();
                   }));
  Report({.what = what + "a CSV file through the command line", .unit = "ms", .tundish = 1000 * command});
  return absl::OkStatus();
}

absl::Status VibrationAccuracy() {
  RETURN_IF_ERROR(Accuracy(0));
  RETURN_IF_ERROR(Accuracy(1));
  return FalseAlarms();
}

absl::Status VibrationSpeed() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "diagnosis"}));
  RETURN_IF_ERROR(Speed(*stack, 12'000, 2));
  return Speed(*stack, 48'000, 30);
}

const bool registered =
    Register("vibration-accuracy", VibrationAccuracy) && Register("vibration-speed", VibrationSpeed);

}  // namespace
}  // namespace tundish::bench
