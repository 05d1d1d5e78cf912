// What threads share, used by several at once and without gRPC, so that TSan can watch: see tools/sanitize.
#include <future>

#include "common/base/crypto.h"
#include "common/base/rpc_methods.h"
#include "common/datasets/answer_log.h"
#include "common/learning/parallel.h"
#include "common/model_registry/live_models.h"
#include "common/server/admission.h"
#include "common/server/tokens.h"
#include "services/graph/graph_service.h"
#include "tests/support/fixtures.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::test {
namespace {

namespace pb = google::protobuf;
constexpr int kThreads = 4, kRounds = 25;

void Together(const std::function<void(int thread, int round)>& work) {
  std::array<std::future<void>, kThreads> threads;
  for (int thread = 0; thread < kThreads; ++thread) {
    threads[thread] = std::async(std::launch::async, [&work, thread] {
      for (int round = 0; round < kRounds; ++round) work(thread, round);
    });
  }
  for (auto& thread : threads) thread.get();
}

class Threads : public testing::Test {
 protected:
  const TemporaryFolder folder_ = Must(TemporaryFolder::Make());
  const std::unique_ptr<store::Database> database_ = Must(store::Database::Open(folder_.path(), "test"));
};

TEST_F(Threads, NeverWorkMoreThanAdmissionAllows) {
  server::Admission admission(2, 1);
  server::Metrics metrics;
  std::atomic<int> working = 0, admitted = 0;
  Together([&](int thread, int) {
    const absl::Status entered = admission.Enter({});
    metrics.CountRequest(absl::StrCat("method ", thread % 2), entered.code(), absl::Milliseconds(1));
    metrics.SetGauge("working", "", {}, admission.load().working);
    if (!entered.ok()) return;
    ++admitted;
    EXPECT_LE(++working, 2);
    absl::SleepFor(absl::Microseconds(200));
    --working;
    admission.Leave();
  });
  EXPECT_GE(admitted, kRounds);
}

TEST_F(Threads, DoEachTaskOnce) {
  std::vector<int> runs(1'000);
  EXPECT_OK(learning::ForEach(runs.size(), [&](size_t task) { return ++runs[task], absl::OkStatus(); }));
  EXPECT_THAT(runs, testing::Each(1));
}

TEST_F(Threads, HandOverBatchesInOrderAndStopSoonAfterAFailure) {
  const std::thread::id caller = std::this_thread::get_id();
  for (const size_t count : {0, 1, 15, 16, 100'000}) {
    for (const size_t failing : {count, count / 10}) {
      std::atomic<size_t> prepared = 0;
      size_t taken = 0;
      const absl::Status status =
          learning::InBatches(count, 7, [&](size_t first, size_t size) -> learning::Task {
            prepared += size;
            return [&, first, size] {
              EXPECT_EQ(std::this_thread::get_id(), caller);
              EXPECT_EQ(first, std::exchange(taken, taken + size));
              EXPECT_LE(size, 7);
              return failing < taken ? absl::AbortedError("") : absl::OkStatus();
            };
          });
      EXPECT_EQ(status.ok(), failing == count);
      EXPECT_EQ(taken, std::min(count, failing / 7 * 7 + 7));
      EXPECT_LE(prepared, taken + 7 * (std::thread::hardware_concurrency() + 1));
    }
  }
}

TEST_F(Threads, AreLetInAsSoonAsTheirTokensAreAdded) {
  const std::filesystem::path file = folder_.path() / "tokens";
  Must(server::AddToken(file, {.name = "first", .role = common::v1::ROLE_ADMIN}));
  const auto checker = Must(server::TokenChecker::Open(file));
  Together([&](int thread, int round) {
    const std::string name = absl::StrCat("t", thread, "-", round);
    const std::string token = Must(server::AddToken(file, {.name = name, .role = common::v1::ROLE_READER}));
    EXPECT_EQ(Must(checker->Check(token, absl::Now())).name, name);
  });
}

TEST_F(Threads, LoseNoLoggedAnswerWhileOthersFlush) {
  const auto log = Must(datasets::AnswerLog::Open(*database_));
  Together([&](int thread, int round) {
    // Text format would build descriptors here, under locks that TSan cannot see.
    common::v1::LoggedAnswer answer;
    answer.mutable_inputs()->set_id(absl::StrCat(thread, "-", round));
    EXPECT_OK(log->Add("m", 1, {answer}));
    if (round % 3 == thread) EXPECT_OK(log->Flush());
  });
  Must(log->Flush());
  EXPECT_EQ(Must(log->Latest("m", 1000)).size(), kThreads * kRounds);
}

TEST_F(Threads, GetTheModelOfTheVersionThatTheyAreToldWhileOthersGoLive) {
  struct Text : model_registry::Servable {
    explicit Text(std::string_view bytes) : text(bytes) {}
    std::string text;
  };
  const auto registry = Must(model_registry::Registry::Open(*database_, "test"));
  const auto jobs = Must(jobs::JobStore::Open(*database_, "test"));
  const auto publish = [&](int version) {
    link_prediction::v1::TrainLinkModelResponse response;
    Must(jobs.Submit({.request_id = RandomHex(8)}, "train", "m", common::v1::Job(), response));
    jobs::JobRun run = Must(jobs::JobRun::Open(jobs, *Must(jobs.Claim(absl::Now(), absl::Minutes(1)))));
    Must(registry.Publish(run, "m", absl::StrCat(version), {}, true));
  };
  publish(1);
  model_registry::LiveModels models(registry,
                                    [](std::string_view bytes) { return std::make_shared<Text>(bytes); });
  Together([&](int thread, int round) {
    if (thread == 0) publish(round + 2);
    const model_registry::LiveModel live = Must(models.Require("m"));
    absl::SleepFor(absl::Milliseconds(1));
    EXPECT_EQ(live.As<Text>().text, absl::StrCat(live.version));
  });
  EXPECT_EQ(Must(models.Require("m")).version, kRounds + 1);
}

TEST_F(Threads, SeeTheirOwnEditsOfOneGraphWhileOthersImportAndSearch) {
  graph::GraphService service(Must(graph::GraphStore::Open(*database_)));
  server::Handlers handlers;
  service.Mount(handlers);
  const auto ask = [&](const pb::Message& request, const Table& table = {}) {
    const std::unique_ptr<pb::Message> response(
        Prototype(*MethodTaking(*request.GetDescriptor()).output_type()).New());
    Must(std::ranges::find(handlers.entries(), request.GetDescriptor(), &server::Handlers::Entry::request)
             ->handle({{.request_id = RandomHex(8)}, request, table, *response, [](const pb::Message&) {
                         return true;
                       }}));
    return response->ShortDebugString();
  };
  const auto import = [&](const std::string& name, int facts) {
    Rows rows = {{"head", "relation", "tail"}};
    for (int i = 0; i < facts; ++i) rows.push_back({absl::StrCat(name, " ", i), "causes", "scale"});
    ask(Proto<graph::v1::ImportTableRequest>("graph: 'g'"), TableOf(rows, name));
  };
  import("first", 10);
  Together([&](int thread, int round) {
    // A large one is staged on threads of its own.
    if (round == 10) import(absl::StrCat("file", thread), thread == 0 ? 12'000 : 100);
    const std::string name = absl::StrCat("crack ", thread, " of ", round);
    ask(Proto<graph::v1::EditFactsRequest>("graph: 'g' add { head: '" + name +
                                           "' relation: 'causes' tail: 'leak' }"));
    EXPECT_THAT(ask(Proto<graph::v1::SearchEntitiesRequest>("graph: 'g' query: '" + name + "'")),
                testing::HasSubstr(name));
  });
  EXPECT_THAT(ask(Proto<graph::v1::GetGraphRequest>("graph: 'g'")), testing::HasSubstr("fact_count: 12410"));
}

}  // namespace
}  // namespace tundish::test
