#include "common/base/crypto.h"
#include "common/jobs/dispatcher.h"
#include "tests/support/fixtures.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::test {
namespace {

namespace v1 = common::v1;
using absl::StatusCode;
using testing::HasSubstr;

class Jobs : public StoreTest {
 protected:
  jobs::JobStore store() { return Must(jobs::JobStore::Open(*database_, "test")); }

  std::string Submit(const std::string& kind, const std::string& request_id = RandomHex(8)) {
    link_prediction::v1::TrainLinkModelResponse response;
    Must(store().Submit({.caller = "ada", .request_id = request_id}, kind, "g",
                        Proto<v1::GetJobRequest>("name: 'done'"), response));
    return response.job().name();
  }

  void Dispatch() {
    dispatcher_.emplace(
        store(), jobs::DispatcherOptions{.executable = TEST_WORKER, .arguments = {"test_worker", location()}},
        metrics_);
  }

  v1::Job Await(const std::string& name,
                const std::function<bool(const v1::Job&)>& reached = &v1::Job::has_end_time) {
    v1::Job job;
    EXPECT_TRUE(Eventually([&] { return reached(job = Must(store().Get(name))); }));
    return job;
  }

  int AwaitWorker(const std::string& name) {
    return std::stoi(
        Await(name, [](const v1::Job& job) { return job.progress().fraction() == 0.5; }).progress().stage());
  }

  server::Metrics metrics_;
  std::optional<jobs::Dispatcher> dispatcher_;
};

TEST_P(Jobs, EndWithTheirResultOrTheirReason) {
  const std::string echo = Submit("echo", "same");
  EXPECT_EQ(Submit("echo", "same"), echo);
  const std::string fail = Submit("fail");
  const std::string crash = Submit("crash");
  Dispatch();
  EXPECT_EQ(Await(echo).message(), "done");
  EXPECT_EQ(Await(echo).state(), v1::JOB_STATE_SUCCEEDED);
  EXPECT_EQ(Await(fail).message(), "bad data");
  EXPECT_EQ(Await(fail).attempts(), 1);
  EXPECT_THAT(Await(crash).message(), HasSubstr("crashed 3 times; the last time it ended with status 9"));
  EXPECT_EQ(Await(crash).state(), v1::JOB_STATE_FAILED);
}

TEST_P(Jobs, AreRefusedWhileAHundredAreUnfinished) {
  for (int i = 0; i < 100; ++i) Submit("echo");
  link_prediction::v1::TrainLinkModelResponse response;
  EXPECT_THAT(
      store().Submit({.caller = "ada", .request_id = "one more"}, "echo", "g", v1::GetJobRequest(), response),
      FailsWith(absl::StatusCode::kResourceExhausted, "100 jobs are waiting"));
}

TEST_P(Jobs, StartAgainAfterTheirServiceStops) {
  const std::string job = Submit("hang once");
  Dispatch();
  const int worker = AwaitWorker(job);
  dispatcher_.reset();
  EXPECT_NE(kill(worker, 0), 0);
  EXPECT_EQ(Must(store().Get(job)).state(), v1::JOB_STATE_QUEUED);
  Dispatch();
  EXPECT_EQ(Await(job).state(), v1::JOB_STATE_SUCCEEDED);
}

TEST_P(Jobs, LoseTheirWorkerWhenCancelled) {
  const std::string job = Submit("hang once");
  Dispatch();
  const int worker = AwaitWorker(job);
  v1::CancelJobResponse response;
  Must(store().Cancel({.caller = "bob", .request_id = "1"}, job, response));
  EXPECT_EQ(response.job().state(), v1::JOB_STATE_CANCELLED);
  EXPECT_TRUE(Eventually([&] { return kill(worker, 0) != 0; }));
  EXPECT_THAT(store().Cancel({.request_id = "2"}, job, response),
              FailsWith(StatusCode::kFailedPrecondition, "ended"));
}

TEST_P(Jobs, TakeAResultOnlyFromTheAttemptThatHasTheLease) {
  const std::string job = Submit("echo");
  const absl::Time now = absl::Now();
  const jobs::Lease stale = *Must(store().Claim(now, absl::Seconds(10)));
  EXPECT_FALSE(Must(store().Claim(now + absl::Seconds(9), absl::Seconds(10))).has_value());
  const jobs::Lease fresh = *Must(store().Claim(now + absl::Seconds(11), absl::Seconds(10)));
  int commits = 0;
  const auto commit = [&](store::Transaction&) -> absl::StatusOr<jobs::Outcome> {
    return jobs::Outcome{absl::StrCat(++commits)};
  };
  EXPECT_THAT(store().Succeed(stale, commit), FailsWith(StatusCode::kAborted, "another worker"));
  EXPECT_OK(store().Succeed(fresh, commit));
  EXPECT_EQ(Must(store().Get(job)).message(), "1");
}

TEST_P(Jobs, AreListedInPagesAndForgottenOnlyOnceEnded) {
  const std::string ended = Submit("echo");
  Must(store().Fail(*Must(store().Claim(absl::Now(), absl::Seconds(10))), "no"));
  const std::vector<std::string> waiting = {Submit("echo"), Submit("echo")};
  Must(store().ForgetEndedBefore(absl::Now() + absl::Hours(1)));
  EXPECT_THAT(store().Get(ended), FailsWith(StatusCode::kNotFound, ended));
  auto request = Proto<v1::ListJobsRequest>("page_size: 1");
  std::vector<std::string> listed;
  do {
    v1::ListJobsResponse page;
    Must(store().List(request, page));
    listed.push_back(page.jobs(0).name());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  EXPECT_THAT(listed, testing::ElementsAre(waiting[1], waiting[0]));
}

ON_BOTH_STORES(Jobs);

}  // namespace
}  // namespace tundish::test
