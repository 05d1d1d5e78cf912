// The service over gRPC, on simulated coils. Its jobs run in the test's own process.
#include "services/property/property_service.h"

#include "common/datasets/upkeep.h"
#include "services/property/monitor.h"
#include "services/property/property_model.h"
#include "services/property/training_job.h"
#include "tests/support/fixtures.h"
#include "tests/support/test_server.h"
#include "tools/simulator/strip_mill.h"

namespace tundish::test {
namespace {

namespace v1 = property::v1;
namespace shared = common::v1;
using absl::StatusCode;
using testing::HasSubstr;

// With the header as its first row.
Rows Simulated(int coils, int seed) {
  const Table table = Must(simulator::SimulateStrip(coils, seed));
  Rows rows = RowsOf(table);
  auto& header = *rows.emplace(rows.begin());
  for (int c = 0; c < table.width(); ++c) header.push_back(table.column(c).name());
  return rows;
}

std::string& Cell(Rows& rows, int row, std::string_view column) {
  return rows[row][std::ranges::find(rows[0], column) - rows[0].begin()];
}

// The same with the few columns that matter most, which trains several times as fast.
Rows Narrow(int coils, int seed) {
  Rows wide = Simulated(coils, seed), rows(wide.size());
  for (const char* column :
       {"coil_id", "heat_id", "C", "Mn", "Nb", "thickness_mm", "coiling_temp_c", "yield_mpa"}) {
    for (size_t row = 0; row < rows.size(); ++row) rows[row].push_back(Cell(wide, row, column));
  }
  return rows;
}

class Property : public StoreTest {
 protected:
  void SetUp() override {
    StoreTest::SetUp();
    if (database_ == nullptr) return;
    stores_ = Must(datasets::Stores::Open(*database_, "property", property::LoadPropertyModel));
    specifications_ = Must(property::SpecificationStore::Open(*database_));
    server::Handlers handlers;
    service_.emplace(*stores_, *specifications_).Mount(handlers);
    server_.emplace(handlers);
  }

  template <typename Response, typename Request>
  absl::StatusOr<Response> Upload(const Request& request, const Table& table) {
    Response response;
    RETURN_IF_ERROR(server_->Connect().Upload(request, table, response));
    return response;
  }

  // Returns what the job says, or "" if none was queued.
  std::string RunNextJob() {
    const auto lease = Must(stores_->jobs.Claim(absl::Now(), absl::Hours(1)));
    if (!lease) return "";
    jobs::JobRun run = Must(jobs::JobRun::Open(stores_->jobs, *lease));
    Must(property::RunTraining(*stores_, run));
    return Must(stores_->jobs.Get(run.job().name())).message();
  }

  void Train(const Table& table, const std::string& settings = "targets: 'yield_mpa'") {
    Must(Upload<v1::TrainPropertyModelResponse>(
        Proto<v1::TrainPropertyModelRequest>("model: 'm' settings { " + settings + " }"), table));
    ASSERT_THAT(RunNextJob(), HasSubstr("is live"));
  }

  absl::StatusOr<v1::PredictPropertiesResponse> Predict(const Rows& rows, const std::string& options = "") {
    auto request = Proto<v1::PredictPropertiesRequest>("model: 'm' " + options);
    TableOf(rows).ToProto(*request.mutable_table());
    v1::PredictPropertiesResponse response;
    RETURN_IF_ERROR(server_->Connect("reader").Call(request, response));
    return response;
  }

  shared::RecordOutcomesResponse Record(const Rows& rows) {
    return Must(Upload<shared::RecordOutcomesResponse>(
        Proto<shared::RecordOutcomesRequest>("model: 'm' id_column: 'coil_id'"), TableOf(rows)));
  }

  v1::GetLiveReportResponse Live() {
    return Must(Ask<v1::GetLiveReportRequest, v1::GetLiveReportResponse>(server_->Connect(), "model: 'm'"));
  }

  std::unique_ptr<datasets::Stores> stores_;
  std::unique_ptr<property::SpecificationStore> specifications_;
  std::optional<property::PropertyService> service_;
  std::optional<TestServer> server_;
};

// For what is slow and the same on any store.
class PropertyAnswers : public Property {};
INSTANTIATE_TEST_SUITE_P(On, PropertyAnswers, testing::Values("sqlite"),
                         [](const auto& info) { return info.param; });

TEST_P(PropertyAnswers, GiveEachCoilAVerdictItsReasonsAndItsOwnError) {
  Rows coils = Simulated(600, 1);
  Train(TableOf(coils), "targets: ['yield_mpa', 'tensile_mpa']");
  coils.resize(2);
  coils.resize(5, coils[1]);
  const std::string grade = Cell(coils, 1, "grade");
  Cell(coils, 2, "thickness_mm") = Cell(coils, 1, "thickness_mm") == "12" ? "11" : "12";
  Cell(coils, 3, "C") = "1600";
  Cell(coils, 4, "coiling_temp_c") = "6OO";
  const std::string thickness = Cell(coils, 2, "thickness_mm");
  Must(Upload<v1::ImportSpecificationsResponse>(
      Proto<v1::ImportSpecificationsRequest>("model: 'm'"),
      TableOf({{"grade", "thickness over", "thickness up to", "ReH min"},
               {grade, "0", absl::StrCat(std::stod(thickness) - 0.1), "50"},
               {grade, absl::StrCat(std::stod(thickness) - 0.1), thickness, "2000"},
               {grade, thickness, "99", "50"}})));

  const auto answers = Must(Predict(coils, "explain: true similar: 2")).predictions();
  EXPECT_EQ(answers[0].conformance().verdict(), v1::VERDICT_PASS);
  EXPECT_THAT(answers[0].conformance().specification(),
              testing::AllOf(HasSubstr(grade), HasSubstr("version 1")));
  EXPECT_EQ(answers[1].conformance().verdict(), v1::VERDICT_BLOCK);
  EXPECT_EQ(answers[2].conformance().verdict(), v1::VERDICT_REVIEW);
  EXPECT_THAT(answers[2].flags(0).message(), HasSubstr("ppm"));
  EXPECT_EQ(answers[3].error(), "test.csv row 5, column \"coiling_temp_c\": \"6OO\" is not a number");
  EXPECT_EQ(answers[0].similar(0).coil().id(), Cell(coils, 1, "coil_id"));
  for (const v1::PropertyPrediction& property : answers[0].properties()) {
    double sum = property.base_value();
    for (const v1::Contribution& contribution : property.contributions()) sum += contribution.amount();
    EXPECT_NEAR(sum, property.value(), 0.001);
    EXPECT_NEAR(property.value(), std::stod(Cell(coils, 1, property.target())), 50);
  }

  const auto second = Must(Predict(coils, "only_row: 2")).predictions();
  ASSERT_EQ(second.size(), 1);
  EXPECT_EQ(second[0].inputs().numbers().at("thickness_mm"), std::stod(thickness));

  // The same coil as an MES sends it.
  auto design = Proto<v1::DesignCoilRequest>(
      "model: 'm' probability: 0.5 adjustable { input: 'Mn' } adjustable { input: 'coiling_temp_c' }");
  *design.mutable_coil() = answers[0].similar(0).coil();
  auto predict = Proto<v1::PredictPropertiesRequest>("model: 'm'");
  *predict.add_coils() = design.coil();
  (*predict.add_coils() = design.coil()).mutable_numbers()->erase("Mn");
  v1::PredictPropertiesResponse by_record;
  Must(server_->Connect().Call(predict, by_record));
  const double yield = answers[0].properties(0).value();
  EXPECT_NEAR(by_record.predictions(0).properties(0).value(), yield, 0.001);
  EXPECT_THAT(by_record.predictions(1).error(), HasSubstr("lacks \"Mn\""));

  *design.add_limits() = Proto<v1::Limit>(absl::StrCat("target: 'yield' minimum: ", yield + 4));
  v1::DesignCoilResponse advice;
  Must(server_->Connect().Call(design, advice));
  ASSERT_TRUE(advice.reached()) << advice.message();
  EXPECT_FALSE(advice.changes().empty());
  EXPECT_GE(advice.probability(), 0.5);
  design.mutable_limits(0)->set_minimum(2000);
  Must(server_->Connect().Call(design, advice));
  EXPECT_THAT(advice.message(), HasSubstr("cannot be reached"));
}

TEST_P(Property, JoinsLabResultsByIdAndLetsThemBeCorrectedAndWithdrawn) {
  Train(TableOf(Simulated(200, 1)));
  Rows coils = Simulated(120, 2);
  for (int row = 1; row < coils.size(); ++row) Cell(coils, row, "water_temp_c") = "20";
  const double said = Must(Predict(coils, "id_column: 'coil_id'")).predictions(0).properties(0).value();
  const std::string id = Cell(coils, 1, "coil_id");
  const auto result = [&](double offset) {
    return Rows{
        {"coil_id", "Yield_MPa"}, {id, absl::StrFormat("%.6f", said + offset)}, {"later", "300"}, {"", "1"}};
  };
  const auto recorded = Record(result(500));
  EXPECT_EQ(std::tuple(recorded.recorded(), recorded.without_answer(), recorded.skipped_rows_size()),
            std::tuple(2, 1, 1));
  Record(result(-3));
  // An answer that comes after its result must not replace the one that came before.
  Cell(coils, 1, "Mn") = "1.9";
  Must(Predict(coils, "id_column: 'coil_id'"));

  const v1::GetLiveReportResponse live = Live();
  EXPECT_EQ(live.answers(), 120);
  EXPECT_NEAR(live.errors(0).bias(), 3, 1e-4);
  EXPECT_EQ(live.errors(0).coverage(), 1);
  EXPECT_EQ(live.drift(0).input(), "water_temp_c");
  EXPECT_GT(live.drift(0).index(), 0.25);
  EXPECT_LT(live.drift(1).index(), 0.25) << live.drift(1).input();
  Must(Ask<shared::WithdrawOutcomesRequest, shared::WithdrawOutcomesResponse>(
      server_->Connect(), "model: 'm' ids: '" + id + "'"));
  EXPECT_EQ(Live().errors(0).outcomes(), 0);
  Must(stores_->answers->ForgetUnmatchedBefore(absl::Now() + absl::Hours(1)));
  EXPECT_EQ(Live().answers(), 0);
}

TEST_P(Property, RetrainsOnOutcomesAndGoesLiveOnlyIfNoWorse) {
  Train(TableOf(Narrow(120, 1)), "targets: 'yield_mpa' retrain_after: 400");
  datasets::Upkeep monitor(
      *stores_, absl::Hours(1),
      std::bind_front(property::SetGauges, std::ref(*stores_), std::ref(server_->metrics())));
  const auto feed = [&](const Rows& coils) {
    Must(Predict(coils, "id_column: 'coil_id'"));
    Record(coils);
    monitor.Check();
    monitor.Check();
    return RunNextJob();
  };
  EXPECT_EQ(feed(Narrow(200, 2)), "");
  EXPECT_THAT(feed(Narrow(400, 3)), HasSubstr("version 2 of m is live: on "));
  EXPECT_EQ(RunNextJob(), "");

  // A laboratory that read high for a while, and has been put right.
  Rows faulty = Narrow(450, 4);
  for (int row = 1; row < 270; ++row)
    Cell(faulty, row, "yield_mpa") = absl::StrCat(std::stod(Cell(faulty, row, "yield_mpa")) + 150);
  EXPECT_THAT(feed(faulty), HasSubstr("version 3 of m is not live"));
  EXPECT_EQ(Live().model_version(), 2);
}

TEST_P(Property, AppendsAFileOnceAndTrainsAgainOnAllRows) {
  Train(TableOf(Narrow(100, 1)));
  Must(Upload<v1::ImportSpecificationsResponse>(Proto<v1::ImportSpecificationsRequest>("model: 'm'"),
                                                TableOf({{"grade", "yield min"}, {"", "2000"}})));
  EXPECT_EQ(Must(Predict(Narrow(100, 1))).predictions(0).conformance().verdict(), v1::VERDICT_BLOCK);
  const auto append = [&](const Rows& rows) {
    return Upload<shared::AppendRowsResponse>(Proto<shared::AppendRowsRequest>("dataset: 'm'"),
                                              TableOf(rows, "more.csv"));
  };
  Rows more = Narrow(50, 2);
  for (auto& row : more) std::ranges::reverse(row);
  EXPECT_EQ(Must(append(more)).added_rows(), 50);
  EXPECT_EQ(Must(append(more)).dataset().row_count(), 150);
  shared::DownloadDatasetResponse first;
  const Table all = Must(server_->Connect().DownloadTable(
      Proto<shared::DownloadDatasetRequest>("dataset: 'property/datasets/1'"), first));
  EXPECT_EQ(RowsOf(all)[100], Narrow(50, 2)[1]);
  Cell(more, 0, "Mn") = "Mg";
  EXPECT_THAT(append(more), FailsWith(StatusCode::kInvalidArgument, "lacks columns of the dataset: \"Mn\""));
  Train(Table(), "");
  EXPECT_THAT(Must(stores_->models.registry().Get("m", 0)).card().data(),
              HasSubstr("150 of 150 rows from test.csv, more.csv"));
}

TEST_P(Property, RefusesBadTrainingBeforeItStoresAnything) {
  const auto train = [&](const std::string& settings) {
    return Upload<v1::TrainPropertyModelResponse>(
        Proto<v1::TrainPropertyModelRequest>("model: 'm' settings { " + settings + " }"),
        TableOf(Simulated(100, 1)));
  };
  EXPECT_THAT(train(""), FailsWith(StatusCode::kInvalidArgument, "--target"));
  EXPECT_THAT(train("targets: 'yield_mpa' method: 'cnn'"),
              FailsWith(StatusCode::kInvalidArgument, "\"blend\", \"gcn\""));
  EXPECT_THAT(Predict(Simulated(1, 1)), FailsWith(StatusCode::kNotFound, "none yet"));
  EXPECT_THAT(
      Must(Ask<shared::ListDatasetsRequest, shared::ListDatasetsResponse>(server_->Connect(), "")).datasets(),
      testing::IsEmpty());
}

ON_BOTH_STORES(Property);

}  // namespace
}  // namespace tundish::test
