// Failure prediction on the C-MAPSS engines, and a fleet of 1,000 simulated motors that report.
#include <absl/strings/numbers.h>

#include "common/base/status.h"
#include "common/table/csv_writer.h"
#include "tests/services/diagnosis/failure/engine_scores.h"
#include "tests/support/postgres.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/benchmark.h"
#include "tools/simulator/motor_fleet.h"
#include "tundish/diagnosis/v1/failure.pb.h"

namespace tundish::bench {
namespace {

namespace v1 = diagnosis::v1;

constexpr int kMachines = 1000;
constexpr int kDays = 30;

absl::Status FailureAccuracy() {
  for (const bool cut_short : {false, true}) {
    ASSIGN_OR_RETURN(const test::EngineScores scores, test::ScoreEngines({{0, 1, 2, 3, 4}}, cut_short));
    const std::string data = cut_short ? "C-MAPSS, half the histories cut short: " : "C-MAPSS: ";
    for (int w = 0; w < 3; ++w) {
      Report({.what = absl::StrCat(data, "Brier within ", test::kEngineWindows[w]),
              .tundish = scores.briers[w],
              .bound = w == 1 && !cut_short ? std::optional(0.0135) : std::nullopt});
    }
    Report({.what = data + "falls with the window",
            .unit = "rows",
            .tundish = 1.0 * scores.inversions,
            .bound = 0});
  }
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "diagnosis"}));
  const std::string file = test::DataPath("diagnosis/cmapss_fd001.csv.gz");
  for (const std::vector<std::string>& command :
       {std::vector<std::string>{"failure", "train", "engines", file, "--unit", "unit", "--time", "cycle"},
        {"failure", "predict", "engines", file, "--within", "10", "30", "60", "--format", "csv"}}) {
    ASSIGN_OR_RETURN(const double seconds, Seconds([&] { return stack->Run(command).status(); }));
    Report({.what = absl::StrCat("C-MAPSS, 20,631 rows: tundish failure ", command[1]),
            .unit = "s",
            .tundish = seconds});
  }
  return absl::OkStatus();
}

// A batch for each day, with a reading of each motor that still runs.
absl::StatusOr<std::vector<v1::ReportReadingsRequest>> Batches() {
  ASSIGN_OR_RETURN(const Table table, simulator::SimulateMotorFleet(kMachines, 0, 2));
  std::vector<v1::ReportReadingsRequest> batches(kDays + 1);
  for (v1::ReportReadingsRequest& batch : batches) {
    batch.set_model("motors");
    for (int c = 0; c < table.width(); ++c)
      batch.mutable_table()->add_columns()->set_name(table.column(c).name());
  }
  for (int row = 0; row < table.rows(); ++row) {
    const int day = table.column(1).TypedNumber(row).value_or(0);
    if (day > kDays + 1) continue;
    common::v1::Table& rows = *batches[day - 1].mutable_table();
    rows.mutable_columns(0)->add_texts(table.Cell(row, 0));
    for (int c = 1; c < table.width(); ++c)
      rows.mutable_columns(c)->add_numbers(table.column(c).TypedNumber(row).value_or(NAN));
  }
  return batches;
}

absl::Status Reporting(const std::string& store, std::vector<std::string> flags) {
  flags.insert(flags.end(), {"--only", "diagnosis"});
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start(flags));
  ASSIGN_OR_RETURN(const Table history, simulator::SimulateMotorFleet(40, 0.25, 1));
  const std::filesystem::path file = stack->folder() / "motors.csv";
  RETURN_IF_ERROR(WritePrivateFile(file, ToCsv(history)));
  RETURN_IF_ERROR(
      stack->Run({"failure", "train", "motors", file, "--unit", "motor", "--time", "day"}).status());
  ASSIGN_OR_RETURN(const client::Client client, stack->Connect("diagnosis"));
  ASSIGN_OR_RETURN(std::vector<v1::ReportReadingsRequest> batches, Batches());
  const auto time = [&](const std::string& what, int runs, absl::FunctionRef<absl::Status()> work,
                        Figure figure = {}) -> absl::Status {
    ASSIGN_OR_RETURN(const double seconds, MedianSeconds(runs, work));
    std::tie(figure.what, figure.unit, figure.tundish) =
        std::tuple(absl::StrCat(store, ": ", what), "ms", 1000 * seconds);
    Report(figure);
    return absl::OkStatus();
  };
  const auto send = [&](const v1::ReportReadingsRequest& batch) -> absl::Status {
    v1::ReportReadingsResponse response;
    RETURN_IF_ERROR(client.Call(batch, response));
    return response.accepted() > 0 && response.refused() == 0 ? absl::OkStatus()
                                                              : absl::InternalError("readings were refused");
  };

  Figure beside;
  if (store == "SQLite") {
    ASSIGN_OR_RETURN(
        const test::Ran peer,
        test::RunProgram({test::SourcePath("tools/benchmarks/peers/run"),
                          test::SourcePath("tools/benchmarks/peers/fleet.py"), stack->folder()}));
    if (!absl::SimpleAtod(peer.output, &beside.peer)) return absl::InternalError(peer.errors);
    beside = {.peer_name = "Python, in its process", .peer = 1000 * beside.peer, .wanted_advantage = 2};
  }
  int day = 0;
  RETURN_IF_ERROR(
      time("1,000 machines report in one batch", kDays, [&] { return send(batches[++day]); }, beside));
  RETURN_IF_ERROR(time("the same, all 30 readings late", 1, [&] { return send(batches[0]); }));
  v1::ReportReadingsRequest single;
  single.set_model("motors");
  common::v1::Record& reading = *single.add_readings();
  for (const common::v1::Column& column : batches[0].table().columns()) {
    if (!column.numbers().empty()) (*reading.mutable_numbers())[column.name()] = column.numbers(0);
  }
  (*reading.mutable_numbers())["day"] = kDays + 2;
  int machine = 0;
  RETURN_IF_ERROR(time("one machine reports", kMachines, [&] {
    reading.set_id(absl::StrFormat("SIM-M%03d", ++machine));
    return send(single);
  }));
  v1::ListMachinesRequest request;
  request.set_model("motors");
  request.set_page_size(kMachines);
  v1::ListMachinesResponse fleet;
  return time("the risk of all 1,000", 9, [&] { return client.Call(request, fleet); });
}

absl::Status FailureFleet() {
  RETURN_IF_ERROR(Reporting("SQLite", {}));
  ASSIGN_OR_RETURN(const auto postgres, test::Postgres::Start());
  return Reporting("PostgreSQL", {"--database", postgres->url()});
}

const bool registered =
    Register("failure-accuracy", FailureAccuracy) && Register("failure-fleet", FailureFleet);

}  // namespace
}  // namespace tundish::bench
