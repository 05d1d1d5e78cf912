// The service over gRPC, on simulated coils. Its jobs run in the test's own process.
#include "services/route/route_service.h"

#include <numeric>

#include "common/datasets/upkeep.h"
#include "services/route/route_model.h"
#include "services/route/training_job.h"
#include "tests/services/route/references.h"
#include "tests/support/fixtures.h"
#include "tests/support/test_server.h"

namespace tundish::test {
namespace {

namespace v1 = route::v1;
namespace shared = common::v1;
using absl::StatusCode;
using simulator::RouteEffects;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string kTable = "route: 'line' price: 'price' cost: 'cost' ";
const std::string kLog = "unit: 'coil_id' step: 'aggregate' time: 'time' price: 'price' cost: 'cost' ";
const std::vector<std::string> kInputs = {"thickness_mm", "width_mm", "carbon_pct", "manganese_pct",
                                          "coiling_c",    "crown_um", "scale_g_m2"};
const std::vector<std::string> kTypical = {"3", "1250", "0.09", "0.9", "620", "45", "60"};

simulator::Finishing Simulated(simulator::FinishingOptions options) {
  return Must(SimulateFinishing(options));
}

std::vector<std::string> Joined(std::vector<std::string> first, const std::vector<std::string>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class Route : public StoreTest {
 protected:
  void SetUp() override {
    StoreTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    server::Handlers handlers;
    stores_ = Must(datasets::Stores::Open(*database_, "route", route::LoadRouteModel));
    service_.emplace(*stores_).Mount(handlers);
    client_ = server_.emplace(handlers).Connect();
  }

  // What the job that is queued says in the end.
  std::string Work() {
    jobs::JobRun run = Must(
        jobs::JobRun::Open(stores_->jobs, Must(stores_->jobs.Claim(absl::Now(), absl::Hours(1))).value()));
    Must(route::RunTraining(*stores_, run));
    return Must(stores_->jobs.Get(run.job().name())).message();
  }

  v1::RouteCard Train(const Table& table, const std::string& settings) {
    v1::TrainRouteModelResponse response;
    Must(client_->Upload(Proto<v1::TrainRouteModelRequest>("model: 'm' settings { " + settings + " }"), table,
                         response));
    EXPECT_THAT(Work(), HasSubstr("is live"));
    return LiveCard();
  }

  v1::RouteCard LiveCard() { return Must(stores_->models.Require("m")).As<route::RouteModel>().card; }

  absl::StatusOr<std::vector<v1::Recommendation>> Recommend(const Table& table,
                                                            const std::string& options = "") {
    auto request = Proto<v1::RecommendRoutesRequest>("model: 'm' " + options);
    table.ToProto(*request.mutable_table());
    v1::RecommendRoutesResponse response;
    RETURN_IF_ERROR(client_->Call(request, response));
    return std::vector(response.recommendations().begin(), response.recommendations().end());
  }

  absl::Status Append(const Table& table) {
    shared::AppendRowsResponse response;
    return client_->Upload(Proto<shared::AppendRowsRequest>("dataset: 'm'"), table, response);
  }

  void CheckUpkeep() { datasets::Upkeep(*stores_, absl::Hours(24), nullptr).Check(); }

  std::unique_ptr<datasets::Stores> stores_;
  std::optional<route::RouteService> service_;
  std::optional<TestServer> server_;
  std::optional<client::Client> client_;
};

TEST_P(Route, AnswersEachUnitWithItsRuleItsOptionsOrItsOwnError) {
  Train(Simulated({.coils = 2000, .effects = RouteEffects::kLinear}).history, kTable);
  Rows rows = {Joined(kInputs, {"Roughness um"}), Joined(kTypical, {"1.2"}), Joined(kTypical, {"1.2x"}),
               Joined(kTypical, {"1200"}), Joined(kTypical, {""})};
  const auto answers = Must(Recommend(TableOf(rows)));
  const v1::Decision& decision = answers[0].decisions(0);
  EXPECT_EQ(decision.basis(), v1::BASIS_RULE);
  EXPECT_THAT(decision.why(), testing::ContainsRegex(decision.route() + " if .*_[a-z]+ .*[0-9]"));
  EXPECT_GT(decision.gain(), 0);
  ASSERT_EQ(decision.options_size(), 3);
  for (const v1::RouteOption& option : decision.options()) {
    EXPECT_NEAR(option.expected(), 0.2, 0.06);
    EXPECT_NEAR(std::reduce(option.class_probabilities().begin(), option.class_probabilities().end()), 1,
                1e-5);
    EXPECT_NEAR(option.reject_risk(), 0.01, 0.0099);
  }
  EXPECT_EQ(answers[1].error(), "test.csv row 3, column \"Roughness um\": \"1.2x\" is not a number");
  EXPECT_EQ(answers[2].decisions(0).basis(), v1::BASIS_UNLIKE_HISTORY);
  EXPECT_THAT(answers[2].decisions(0).why(), HasSubstr("history cannot tell: roughness_um is 1200"));
  EXPECT_FALSE(answers[2].decisions(0).options(0).has_expected());
  EXPECT_THAT(answers[3].decisions(0).assumed(), ElementsAre("roughness_um"));

  const v1::Decision other =
      Must(Recommend(TableOf(rows), "closed: '" + decision.route() + "'"))[0].decisions(0);
  EXPECT_NE(other.route(), decision.route());
  EXPECT_THAT(other.why(), HasSubstr("it is closed"));
  EXPECT_THAT(Recommend(TableOf(rows), "closed: 'Line 9'"),
              FailsWith(StatusCode::kInvalidArgument, "no aggregate \"Line 9\"; there are"));
  EXPECT_THAT(
      Recommend(TableOf({kInputs, kTypical})),
      FailsWith(StatusCode::kInvalidArgument, "lacks 1 column that the model needs: \"roughness_um\""));
}

TEST_P(Route, PlansTheWholeRemainingRouteOfALogsUnits) {
  const v1::RouteCard card =
      Train(Simulated({.effects = RouteEffects::kLinear, .as_log = true}).history, kLog);
  const Regrets regrets = Must(
      RegretsOfLog(*client_, "m",
                   Simulated({.coils = 1000, .seed = 1, .effects = RouteEffects::kLinear, .as_log = true})));
  EXPECT_LT(regrets.model, regrets.operators / 10);
  EXPECT_NEAR(card.gain().value(), (regrets.operators - regrets.model) / 100,
              card.gain().upper() - card.gain().value());

  const auto event = [](const char* id, const char* step, const char* time) {
    return Joined({id, step, time}, kTypical);
  };
  const Table events = TableOf({Joined({"coil_id", "aggregate", "time"}, kInputs),
                                event("new", "hot mill", "1"), event("sold", "Dispatch", "2"),
                                event("sold", "Inspection", "1"), event("back", "Recoiling", "1"),
                                event("lost", "Hot mill", "1"), event("lost", "Inspection", "2"),
                                event("far", "Caster", "1"), event("unmeasured", "Cold mill", "1")});
  const auto answers = Must(Recommend(events));
  ASSERT_EQ(answers.size(), 6);
  EXPECT_THAT(answers[0].route(), ElementsAre(HasSubstr("pickling"), "Cold mill", HasSubstr("annealing"),
                                              "Inspection", "Dispatch"));
  EXPECT_THAT(answers[0].decisions(1).assumed(), ElementsAre("roughness_um"));
  EXPECT_TRUE(answers[1].row() == 2 && answers[1].route().empty() && answers[1].error().empty());
  EXPECT_THAT(answers[2].route(), ElementsAre("Inspection", "Dispatch"));
  EXPECT_THAT(
      answers[3].error(),
      HasSubstr("test.csv row 7: the path is broken: no arc leads from \"Hot mill\" to \"Inspection\""));
  EXPECT_THAT(answers[4].error(), HasSubstr("test.csv row 8: the plant has no aggregate \"Caster\""));
  EXPECT_THAT(answers[5].error(), HasSubstr("test.csv row 9 lacks \"roughness_um\""));

  const std::string annealing = "closed: ['Batch annealing', 'Continuous annealing 1'";
  EXPECT_EQ(Must(Recommend(events, annealing + "]"))[0].route(2), "Continuous annealing 2");
  EXPECT_THAT(Must(Recommend(events, annealing + ", 'Continuous annealing 2']"))[0].error(),
              HasSubstr("every route from \"Hot mill\" is closed"));
}

TEST_P(Route, MinimisesWhenAskedToAndRunsThePapersTree) {
  Rows rows = {{"line", "grade", "defects"}};
  std::mt19937 random(1);
  for (int unit = 0; unit < 800; ++unit) {
    const bool is_soft = random() % 2 == 0, on_a = random() % 2 == 0;
    rows.push_back({on_a ? "A" : "B", is_soft ? "soft" : "hard",
                    absl::StrCat((is_soft == on_a ? 2 : 6) + random() % 5)});
  }
  const Table grades = TableOf({{"grade"}, {"SOFT"}, {"hard"}, {"new"}});
  Train(TableOf(rows), "route: 'line' minimise: 'defects'");
  const auto answers = Must(Recommend(grades));
  EXPECT_THAT(answers[0].decisions(0).why(),
              testing::AnyOf("A if grade is soft.", "A if grade is not hard."));
  EXPECT_NEAR(answers[0].decisions(0).gain(), 2, 0.4);
  for (const v1::RouteOption& option : answers[1].decisions(0).options())
    EXPECT_NEAR(option.expected(), option.route() == "B" ? 4 : 8, 0.3);
  EXPECT_EQ(answers[2].decisions(0).basis(), v1::BASIS_UNLIKE_HISTORY);

  for (std::vector<std::string>& row : std::span(rows).subspan(1))
    row[2] = absl::StrCat((row[0] == "A" ? 2 : 6) + random() % 5);
  const v1::RouteCard card =
      Train(TableOf(rows),
            "route: 'line' minimise: 'defects' method: METHOD_CLASSES criterion: SPLIT_CRITERION_FORCE");
  EXPECT_THAT(card.forks(0).tree(0).condition(), HasSubstr("[the route is "));
  EXPECT_THAT(Must(Recommend(grades))[1].route(), ElementsAre("A"));
}

TEST_P(Route, LearnsFromOutcomesAndGoesLiveWhenTheNewVersionIsBetter) {
  Train(Simulated({.coils = 60, .effects = RouteEffects::kLinear}).history, kTable + "retrain_after: 1000");
  const Table next = Simulated({.coils = 2000, .seed = 1, .effects = RouteEffects::kLinear}).history;
  const v1::Decision before = Must(Recommend(next, "id_column: 'coil_id'"))[0].decisions(0);
  EXPECT_THAT(before.why(), HasSubstr("not enough evidence"));
  EXPECT_FALSE(before.has_gain());

  shared::RecordOutcomesResponse recorded;
  const auto outcomes = Proto<shared::RecordOutcomesRequest>("model: 'm' id_column: 'coil_id'");
  Must(client_->Upload(outcomes, next, recorded));
  Must(client_->Upload(outcomes, TableOf({{"coil_id", "cost"}, {"F1-00001", "0"}}), recorded));
  EXPECT_THAT(recorded.skipped_rows(0).reason(), HasSubstr("the cost is 0"));
  const auto report =
      Must(Ask<v1::GetRouteReportRequest, v1::GetRouteReportResponse>(*client_, "model: 'm'"));
  EXPECT_EQ(report.new_rows(), 2000);
  EXPECT_NEAR(report.followed(), 0.45, 0.2);
  EXPECT_NEAR(report.mae(), 0.11, 0.04);

  CheckUpkeep();
  EXPECT_THAT(Work(), testing::AllOf(HasSubstr("version 2"), HasSubstr("is live"),
                                     HasSubstr("667 choices of new units")));
  EXPECT_TRUE(LiveCard().forks(0).gain_shown());
}

TEST_P(Route, RetrainsOnAppendedEventsAndRefusesFaultyOnes) {
  Train(Simulated({.coils = 100, .effects = RouteEffects::kLinear, .as_log = true}).history,
        kLog + "retrain_after: 600");
  const std::vector<std::string> header =
      Joined({"coil_id", "aggregate", "time", "price", "cost", "scrapped", "roughness_um"}, kInputs);
  EXPECT_THAT(Append(TableOf({header, Joined({"x", "Dispatch", "1", "5", "0", "no", "1"}, kTypical)})),
              FailsWith(StatusCode::kInvalidArgument, "row 2, column \"cost\": the cost is 0"));
  EXPECT_THAT(Append(TableOf({kInputs, kTypical})), FailsWith(StatusCode::kInvalidArgument, "lacks columns"));
  ASSERT_OK(
      Append(Simulated({.coils = 500, .seed = 1, .effects = RouteEffects::kLinear, .as_log = true}).history));
  CheckUpkeep();
  EXPECT_FALSE(Must(stores_->jobs.Claim(absl::Now(), absl::Hours(1))));
  ASSERT_OK(Append(
      Simulated({.coils = 1300, .seed = 2, .effects = RouteEffects::kLinear, .as_log = true}).history));
  CheckUpkeep();
  EXPECT_THAT(Work(), HasSubstr("is live"));
  EXPECT_EQ(LiveCard().units_used(), 100 + 1200);
}

TEST_P(Route, KeepsNoDatasetOfATrainingThatIsNotQueued) {
  v1::TrainRouteModelResponse response;
  for (int i = 0; i < jobs::JobStore::kMaxUnfinished; ++i)
    Must(stores_->jobs.Submit({.request_id = absl::StrCat(i)}, "train", "other", response, response));
  EXPECT_THAT(client_->Upload(Proto<v1::TrainRouteModelRequest>("model: 'm' settings { " + kLog + " }"),
                              Simulated({.coils = 100, .as_log = true}).history, response),
              FailsWith(StatusCode::kResourceExhausted, "jobs are waiting"));
  shared::ListDatasetsResponse listed;
  Must(stores_->datasets.List({}, listed));
  EXPECT_EQ(listed.datasets_size(), 0);
}

ON_BOTH_STORES(Route);

}  // namespace
}  // namespace tundish::test
