// Two replicas of each service on one PostgreSQL.
#include <future>

#include "common/base/services.h"
#include "tests/support/fixtures.h"
#include "tests/support/stack.h"
#include "tundish/common/v1/audit.pb.h"
#include "tundish/graph/v1/graph_service.pb.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::test {
namespace {

using testing::HasSubstr;

// The documented policy: repeat a call that was UNAVAILABLE, with the same request id.
const client::CallOptions kRetrying = {.retry_for = absl::Seconds(30)};

class Replicas : public testing::Test {
 protected:
  void SetUp() override {
    NEED_PROGRAM("postgres");
    postgres_ = Must(Postgres::Start());
    for (auto& stack : stacks_) stack = Must(Stack::Start({"--database", postgres_->url()}));
    for (const char* file : {"tokens", "miner-tokens"}) {
      const std::string both =
          Must(ReadFile(stacks_[0]->data() / file)) + Must(ReadFile(stacks_[1]->data() / file));
      for (const auto& stack : stacks_) Must(WritePrivateFile(stack->data() / file, both));
    }
  }

  client::Client Both(std::string_view process) const {
    const auto address = [&](int replica) { return Loopback(PortOf(process, stacks_[replica]->port())); };
    return Must(client::Client::Make(std::string(process), address(0) + "," + address(1),
                                     {.token = Must(stacks_[0]->TokenFor(process))}));
  }

  // Calls again and again until it is stopped, and gives the number of calls. Each must succeed.
  template <typename Response, typename Request>
  std::future<int> Load(std::string_view process, std::function<std::string(int call)> text) {
    return std::async(std::launch::async, [this, client = Both(process), text = std::move(text)] {
      int calls = 0;
      for (; !stop_; absl::SleepFor(absl::Milliseconds(15))) {
        Response response;
        const absl::Status status = client.Call(Proto<Request>(text(calls++)), response, kRetrying);
        EXPECT_OK(status);
        if (!status.ok()) break;
      }
      return calls;
    });
  }

  // The replica whose link_prediction has a worker, or -1.
  int Training() const {
    for (const int replica : {0, 1}) {
      if (absl::StrContains(Must(ReadFile(stacks_[replica]->data() / "logs/link_prediction.log")),
                            " worker="))
        return replica;
    }
    return -1;
  }

  std::unique_ptr<Postgres> postgres_;
  std::array<std::unique_ptr<Stack>, 2> stacks_;
  std::atomic<bool> stop_ = false;
};

TEST(FirstStart, OfManyReplicasAtOnceMigratesOnce) {
  NEED_PROGRAM("postgres");
  const auto postgres = Must(Postgres::Start());
  std::array<std::future<absl::Status>, 8> starts;
  for (auto& start : starts) {
    start = std::async(std::launch::async, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(const auto database, store::Database::Open(postgres->url(), "racing"));
      return database->Migrate("module", {"CREATE TABLE once (id BIGINT)"});
    });
  }
  for (auto& start : starts) EXPECT_OK(start.get());
}

TEST_F(Replicas, FailNoCallAndFinishAJobOnceWhenHalfOfThemAreKilledAndTheDatabaseRestarts) {
  std::string facts;
  for (int i = 0; i < 150; ++i) absl::StrAppend(&facts, "e", i, "\tcauses\te", i + 1, "\n");
  Must(WritePrivateFile(stacks_[0]->folder() / "facts.tsv", facts));
  Must(stacks_[0]->Run({"graph", "import", "g", stacks_[0]->folder() / "facts.tsv"}));
  Must(stacks_[0]->Run({"graph", "import", "edited", stacks_[0]->folder() / "facts.tsv"}));

  std::future<int> edits =
      Load<graph::v1::EditFactsResponse, graph::v1::EditFactsRequest>("graph", [](int call) {
        return absl::StrCat("graph: 'edited' add { head: 'new ", call, "' relation: 'causes' tail: 'e0' }");
      });
  std::vector<std::future<int>> reads;
  reads.push_back(
      Load<link_prediction::v1::FindRootCausesResponse, link_prediction::v1::FindRootCausesRequest>(
          "link_prediction", [](int) { return "graph: 'g' defect: 'e100' max_inferred: 0"; }));
  for (const std::string_view process : {"property", "diagnosis", "route", "reasoning_evaluator"})
    reads.push_back(
        Load<common::v1::ListWritesResponse, common::v1::ListWritesRequest>(process, [](int) { return ""; }));
  reads.push_back(Load<common::v1::GetCallerResponse, common::v1::GetCallerRequest>("rule_miner",
                                                                                    [](int) { return ""; }));

  EXPECT_OK(stacks_[0]->Run({"links", "train", "g", "--no-wait", "--time-budget", "6s"}));
  EXPECT_TRUE(Eventually([&] { return Training() >= 0; }));
  Stack &victim = *stacks_[std::max(Training(), 0)], &survivor = *stacks_[Training() == 1 ? 0 : 1];
  // Its supervisor would start them again.
  victim.supervisor().Signal(SIGSTOP);
  kill(Must(victim.PidOf("link_prediction")), SIGKILL);
  for (const std::string_view process : kProcesses) kill(Must(victim.PidOf(process)), SIGKILL);
  EXPECT_OK(postgres_->Restart());
  EXPECT_TRUE(Eventually([&] {
    return absl::StrContains(survivor.Run({"jobs", "list", "--format", "csv"}).value_or(""), "succeeded");
  }));
  victim.supervisor().Signal(SIGCONT);
  EXPECT_TRUE(Eventually([&] { return victim.Run({"status"}).ok(); }));
  stop_ = true;

  const int edited = edits.get();
  EXPECT_GT(edited, 50);
  for (std::future<int>& calls : reads) EXPECT_GT(calls.get(), 50);
  EXPECT_THAT(Must(survivor.Run({"graph", "list", "--format", "csv"})),
              HasSubstr(absl::StrCat("edited,", 1 + edited, ",", 151 + edited, ",", 150 + edited)));
  EXPECT_THAT(Must(survivor.Run({"jobs", "show", "link_prediction/jobs/1", "--format", "json"})),
              HasSubstr("\"attempts\": 2"));
  EXPECT_THAT(Must(survivor.Run({"models", "list", "--format", "csv"})),
              testing::MatchesRegex("[^\n]*\nlink_prediction,g,1,yes,[^\n]*\n"));

  Must(victim.Run({"links", "train", "g", "--method", "kgtbrn", "--no-promote", "--time-budget", "1s"}));
  Must(victim.Run({"models", "promote", "g", "2"}));
  for (const auto& stack : stacks_)
    EXPECT_THAT(Must(stack->Run({"causes", "g", "e100"})), HasSubstr("model version 2"));
}

}  // namespace
}  // namespace tundish::test
