// The service over gRPC. Its jobs run in the test's own process.
#include "common/datasets/upkeep.h"
#include "services/diagnosis/diagnosis_model.h"
#include "services/diagnosis/diagnosis_service.h"
#include "services/diagnosis/model_file.h"
#include "services/diagnosis/outcomes.h"
#include "services/diagnosis/training_job.h"
#include "tests/support/fixtures.h"
#include "tests/support/test_server.h"

namespace tundish::diagnosis {
namespace {

using absl::StatusCode;
using test::FailsWith;
using test::Must;
using testing::HasSubstr;

class Diagnoses : public test::StoreTest {
 protected:
  void SetUp() override {
    StoreTest::SetUp();
    if (database_ == nullptr) return;
    stores_ = Must(datasets::Stores::Open(*database_, "diagnosis",
                                          LoaderOf({{ModelKind::kDiagnosis, DiagnosisModel::Load}})));
    server::Handlers handlers;
    service_.emplace(*stores_, graphs_).Mount(handlers);
    server_.emplace(handlers);

    test::Rows rows = {{"temp", "oil", "fault"}};
    for (int i = 0; i < 60; ++i)
      rows.push_back({absl::StrCat(40 + i % 2 * 30 + i * 7 % 23), i % 3 == 0 ? "dark" : "clear",
                      i % 2 == 0 ? "normal" : "wear"});
    v1::TrainDiagnosisModelResponse response;
    Must(server_->Connect().Upload(
        test::Proto<v1::TrainDiagnosisModelRequest>("model: 'm' settings { causes: 'fault' }"),
        test::TableOf(rows), response));
    EXPECT_THAT(RunNextJob(), HasSubstr("version 1 of m is live"));
  }

  std::string RunNextJob() {
    const auto lease = Must(stores_->jobs.Claim(absl::Now(), absl::Hours(1)));
    if (!lease) return "";
    jobs::JobRun run = Must(jobs::JobRun::Open(stores_->jobs, *lease));
    Must(RunTraining(*stores_, graphs_, run));
    return Must(stores_->jobs.Get(run.job().name())).message();
  }

  absl::StatusOr<v1::DiagnoseResponse> Diagnose(const std::string& request) {
    return test::Ask<v1::DiagnoseRequest, v1::DiagnoseResponse>(server_->Connect("reader"),
                                                                "model: 'm' " + request);
  }

  test::TestServer no_graphs_{{}};
  snapshot::Follower graphs_{no_graphs_.Connect()};
  std::unique_ptr<datasets::Stores> stores_;
  std::optional<DiagnosisService> service_;
  std::optional<test::TestServer> server_;
};

TEST_P(Diagnoses, AnswersEachCaseOrNamesWhatIsWrongWithIt) {
  const auto answers =
      Must(Diagnose(
               "explain: true cases { numbers { key: 'Temp' value: 85 } } cases { numbers { key: 'temp' "
               "value: nan } }"
               "cases { numbers { key: 'temp' value: inf } } cases { texts { key: 'smell' value: 'yes' } }"
               "cases { texts { key: 'oil' value: 'milky' } } cases {}"))
          .diagnoses();
  EXPECT_EQ(answers[0].finding(), v1::FINDING_FAULT);
  EXPECT_EQ(answers[0].causes(0).cause().name(), "wear");
  EXPECT_GT(answers[0].causes(0).evidence(0).weight(), 1);
  EXPECT_LT(answers[0].causes(1).evidence(0).weight(), -1);
  EXPECT_THAT(answers[1].error(), HasSubstr("\"temp\" is NaN"));
  EXPECT_THAT(answers[2].error(), HasSubstr("column \"temp\": inf"));
  EXPECT_THAT(answers[3].error(), HasSubstr("no sign \"smell\""));
  EXPECT_THAT(answers[4].notes(0), HasSubstr("No past case had \"milky\""));
  EXPECT_EQ(answers[5].finding(), v1::FINDING_UNDECIDED);
  EXPECT_NEAR(answers[5].causes(0).probability(), 0.5, 1e-6);
  EXPECT_EQ(answers[5].next_checks(0).sign(), "temp");
  EXPECT_THAT(Diagnose("top: 1001 cases {}"), FailsWith(StatusCode::kInvalidArgument, "top"));
  EXPECT_THAT(Diagnose("equipment: 'pump' cases {}"),
              FailsWith(StatusCode::kInvalidArgument, "knows no equipment"));
}

TEST_P(Diagnoses, LearnsANewCauseFromConfirmationsByItself) {
  std::string cases;
  test::Rows confirmed = {{"id", "fault"}};
  for (int i = 0; i < 45; ++i) {
    absl::StrAppend(&cases, "cases { id: 'c", i, "' numbers { key: 'temp' value: ", 120 + i * 7 % 45, " } }");
    confirmed.push_back({absl::StrCat("c", i), i % 9 == 0 ? "WEAR" : "fire"});
  }
  Must(Diagnose(cases));
  datasets::Upkeep upkeep(*stores_, absl::Hours(1),
                          std::bind_front(SetGauges, std::ref(*stores_), std::ref(server_->metrics())));
  upkeep.Check();
  EXPECT_EQ(RunNextJob(), "");
  common::v1::RecordOutcomesResponse recorded;
  Must(server_->Connect().Upload(test::Proto<common::v1::RecordOutcomesRequest>("model: 'm'"),
                                 test::TableOf(confirmed), recorded));
  EXPECT_EQ(recorded.recorded(), 45);
  upkeep.Check();
  EXPECT_THAT(RunNextJob(), HasSubstr("on 15 new cases that neither saw"));
  const v1::DiagnoseResponse after = Must(Diagnose("cases { numbers { key: 'temp' value: 140 } }"));
  EXPECT_EQ(after.model_version(), 2);
  EXPECT_EQ(after.diagnoses(0).causes_size(), 3);
  EXPECT_EQ(after.diagnoses(0).causes(0).cause().name(), "fire");
}

ON_BOTH_STORES(Diagnoses);

}  // namespace
}  // namespace tundish::diagnosis
