// The service over gRPC, on simulated motors. Its jobs run in the test's own process.
#include "services/diagnosis/failure/failure_service.h"

#include "services/diagnosis/failure/failure_model.h"
#include "services/diagnosis/failure/training_job.h"
#include "services/diagnosis/model_file.h"
#include "tests/support/fixtures.h"
#include "tests/support/test_server.h"
#include "tools/simulator/motor_fleet.h"

namespace tundish::test {
namespace {

namespace failure = diagnosis::failure;
namespace v1 = diagnosis::v1;
using absl::StatusCode;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr int kDay = 1, kTemperature = 3, kFailed = 8;

// With the header as its first row.
Rows Motors(int motors, double running_share, int seed) {
  const Table table = Must(simulator::SimulateMotorFleet(motors, running_share, seed));
  Rows rows = RowsOf(table);
  auto& header = *rows.emplace(rows.begin());
  for (int c = 0; c < table.width(); ++c) header.push_back(table.column(c).name());
  return rows;
}

// One motor, up to five days before it fails.
Rows WornMotor() {
  Rows rows = Motors(1, 0, 9);
  rows.resize(rows.size() - 5);
  return rows;
}

Rows Part(const Rows& rows, size_t begin, size_t end) {
  Rows part = {rows[0]};
  part.insert(part.end(), rows.begin() + begin, rows.begin() + std::min(end, rows.size()));
  return part;
}

struct Replica {
  explicit Replica(std::unique_ptr<store::Database> opened) : database(std::move(opened)) {}

  server::Handlers Handlers() {
    server::Handlers handlers;
    service.Mount(handlers);
    return handlers;
  }

  std::unique_ptr<store::Database> database;
  std::unique_ptr<datasets::Stores> stores = Must(datasets::Stores::Open(
      *database, "diagnosis",
      diagnosis::LoaderOf({{diagnosis::ModelKind::kFailure, failure::FailureModel::Load}})));
  failure::FailureService service = Must(failure::FailureService::Open(*database, *stores));
  TestServer server{Handlers()};
  client::Client client = server.Connect();
};

class Failure : public StoreTest {
 protected:
  void SetUp() override {
    StoreTest::SetUp();
    if (database_ == nullptr) return;
    one_.emplace(OpenDatabase());
    Train(Motors(8, 0, 1));
  }

  void Train(const Rows& rows, const std::string& settings = "") {
    v1::TrainFailureModelResponse response;
    Must(one_->client.Upload(Proto<v1::TrainFailureModelRequest>(
                                 "model: 'm' settings { unit: 'motor' time: 'day' " + settings + "}"),
                             TableOf(rows), response));
    jobs::JobStore& jobs = one_->stores->jobs;
    jobs::JobRun run = Must(jobs::JobRun::Open(jobs, Must(jobs.Claim(absl::Now(), absl::Hours(1))).value()));
    Must(failure::RunFailureTraining(*one_->stores, run));
    ASSERT_THAT(Must(jobs.Get(run.job().name())).message(), HasSubstr("is live"));
  }

  absl::StatusOr<Rows> Predict(const Rows& rows, const std::string& options = "within { lengths: 20 }") {
    v1::PredictFailuresResponse response;
    RETURN_IF_ERROR(one_->client.Upload(Proto<v1::PredictFailuresRequest>("model: 'm' " + options),
                                        TableOf(rows), response));
    return RowsOf(Must(Table::FromProto(response.table())));
  }
  double LastRisk(const Rows& rows) { return std::stod(Must(Predict(rows)).back()[4]); }

  v1::ReportReadingsResponse Report(const Rows& rows, const std::string& options = "",
                                    Replica* replica = nullptr) {
    auto request = Proto<v1::ReportReadingsRequest>("model: 'm' within { lengths: 20 } " + options);
    TableOf(rows).ToProto(*request.mutable_table());
    v1::ReportReadingsResponse response;
    Must((replica == nullptr ? *one_ : *replica).client.Call(request, response));
    return response;
  }

  absl::StatusOr<v1::RecordRepairResponse> Repair(const std::string& options = "machine: 'SIM-M001'") {
    return Ask<v1::RecordRepairRequest, v1::RecordRepairResponse>(one_->client, "model: 'm' " + options);
  }
  v1::GetMachineTrendResponse Trend() {
    return Must(Ask<v1::GetMachineTrendRequest, v1::GetMachineTrendResponse>(
        one_->client, "model: 'm' machine: 'SIM-M001' within { lengths: 20 }"));
  }

  std::optional<Replica> one_;
};
ON_BOTH_STORES(Failure);

TEST_P(Failure, GivesLateAndRepeatedBatchesOnTwoReplicasTheAnswerOfTheWholeHistory) {
  const Rows rows = WornMotor();
  EXPECT_LT(LastRisk(Part(rows, 1, 30)), 0.1);
  ASSERT_GT(LastRisk(rows), 0.5);
  Replica other(OpenDatabase());
  Rows shuffled = rows;
  std::shuffle(shuffled.begin() + 1, shuffled.end(), std::mt19937(3));
  int accepted = 0, late = 0, repeated = 0;
  for (size_t begin = 1; begin < rows.size(); begin += 10) {
    const auto response = Report(Part(shuffled, begin, begin + 12), "", begin % 20 == 1 ? &other : nullptr);
    accepted += response.accepted();
    late += response.late();
    repeated += response.repeated();
  }
  EXPECT_EQ(accepted, rows.size() - 1);
  EXPECT_GT(late, 50);
  EXPECT_GT(repeated, 10);
  const auto fleet = Must(Ask<v1::ListMachinesRequest, v1::ListMachinesResponse>(
      other.client, "model: 'm' within { lengths: 20 }"));
  EXPECT_EQ(fleet.machines(0).probabilities(0), LastRisk(rows));
  const auto trend = Trend();
  ASSERT_EQ(trend.points_size(), rows.size() - 1);
  EXPECT_EQ(trend.points(99).probabilities(0), LastRisk(Part(rows, 1, 101)));
  EXPECT_GT(trend.sensors(0).departure(), 3);
}

TEST_P(Failure, AnswersARetryAsBeforeAndCarriesStatesOverToANewVersion) {
  const Rows rows = WornMotor();
  const Rows most = Part(rows, 1, rows.size() - 1);
  EXPECT_EQ(Report(most, "request_id: 'a'").accepted(), most.size() - 1);
  EXPECT_EQ(Report(most, "request_id: 'a'").accepted(), most.size() - 1);
  EXPECT_EQ(Report(most).repeated(), most.size() - 1);
  Train(Motors(6, 0, 2), "ignore: 'load_pct'");
  EXPECT_EQ(Trend().machine().probabilities(0), LastRisk(most));
  const auto response = Report(Part(rows, rows.size() - 1, rows.size()));
  EXPECT_EQ(response.model_version(), 2);
  EXPECT_EQ(response.machines(0).readings(), rows.size() - 1);
  EXPECT_EQ(response.machines(0).probabilities(0), LastRisk(rows));
}

TEST_P(Failure, StartsAfreshAfterARepair) {
  const Rows worn = WornMotor();
  Rows fresh = Part(Motors(1, 0, 10), 1, 21);
  Report(worn);
  EXPECT_THAT(Report(fresh).problems(0).reason(), HasSubstr("record the repair first"));
  EXPECT_THAT(Repair("machine: 'M1'"), FailsWith(StatusCode::kNotFound, "SIM-M001"));
  EXPECT_EQ(Must(Repair()).machine().state(), "repaired");
  EXPECT_THAT(Report(Part(worn, worn.size() - 1, worn.size())).problems(0).reason(),
              HasSubstr("before the repair"));
  EXPECT_EQ(Report(fresh).machines(0).probabilities(0), LastRisk(fresh));

  // A repair that is recorded late, on a clock that runs on.
  EXPECT_EQ(Must(Repair("machine: 'SIM-M001' time: '12'")).machine().readings(), 8);
  // A failure followed by a reading is a repair too.
  Rows next = Part(fresh, 1, 4);
  for (int i = 1; i <= 3; ++i) next[i][kDay] = absl::StrCat(20 + i);
  next[1][kFailed] = "1";
  EXPECT_EQ(Report(next).machines(0).readings(), 2);

  ASSERT_OK(Ask<v1::ForgetMachineRequest, v1::ForgetMachineResponse>(one_->client,
                                                                     "model: 'm' machine: 'SIM-M001'"));
  EXPECT_EQ(Report(worn).machines(0).probabilities(0), LastRisk(worn));
}

TEST_P(Failure, GivesABadRowItsOwnErrorAndFlagsWhatItCannotTrust) {
  Rows rows = Part(WornMotor(), 1, 9);
  rows[2][kTemperature] = "hot";
  rows[3][kDay] = "NaN";
  rows[8][kTemperature] = "9999";
  const Rows answers = Must(Predict(rows));
  EXPECT_THAT(answers[1][8], HasSubstr("row 3, column \"bearing_temp_c\": \"hot\" is not a reading"));
  EXPECT_THAT(answers[2][8], HasSubstr("NaN is not a number"));
  EXPECT_THAT(answers[7][7], HasSubstr("\"bearing_temp_c\" is far outside"));
  EXPECT_EQ(Report(rows).refused(), 2);

  const auto response = Must(Ask<v1::ReportReadingsRequest, v1::ReportReadingsResponse>(
      one_->client,
      "model: 'm' readings { id: 'B' numbers { key: 'day' value: 1 } numbers { key: 'envelope_g' value: 0.3 "
      "} "
      "numbers { key: 'curent_a' value: 300 } numbers { key: 'load_pct' value: nan } }"));
  ASSERT_EQ(response.problems_size(), 1);
  EXPECT_THAT(response.problems(0).reason(), HasSubstr("\"load_pct\" is NaN"));
  EXPECT_THAT(response.unknown_columns(), ElementsAre("curent_a"));
  EXPECT_THAT(response.machines(0).flags(),
              ElementsAre(HasSubstr("few readings"), HasSubstr("\"current_a\"")));
  EXPECT_THAT(Predict(rows, "within { lengths: nan }"),
              FailsWith(StatusCode::kInvalidArgument, "one is nan"));
  rows[0][kTemperature] = "other";
  EXPECT_THAT(Predict(rows),
              FailsWith(StatusCode::kInvalidArgument, "lack sensors that the model has: \"bearing"));
}

TEST_P(Failure, KeepsOnlyTheNewestReadingsAndSkipsThoseOfAStoppedMachine) {
  Rows history = Motors(5, 0, 1), rows = Part(history, 1, 1);
  for (auto& row : history) row.emplace_back(&row == history.data() ? "running" : "1");
  Train(history);
  rows[0] = history[0];
  for (int i = 1; i <= 2600; ++i) rows.emplace_back(history[1 + i % 20])[kDay] = absl::StrCat(i / 20.0);
  const double risk = Report(rows).machines(0).probabilities(0);
  EXPECT_EQ(Must(one_->database->ReadValue([](store::Transaction& sql) {
              return sql.QueryInt("SELECT COUNT(*) FROM failure_readings");
            })),
            2000);
  Rows stop = {rows[0], rows.back()};
  stop[1][kDay] = "131";
  stop[1][kTemperature] = "20";
  stop[1].back() = "0";
  const v1::MachineRisk stopped = Report(stop).machines(0);
  EXPECT_EQ(stopped.state(), "stopped");
  EXPECT_EQ(stopped.probabilities(0), risk);
  EXPECT_EQ(Trend().machine().readings(), 2600);
}

}  // namespace
}  // namespace tundish::test
