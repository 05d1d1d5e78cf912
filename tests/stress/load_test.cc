// Overload, promotion under traffic, long use and shutdown. Times are printed, and only held to generous
// bounds.
#include <future>
#include <list>

#include "common/base/periodic.h"
#include "common/base/services.h"
#include "common/server/server.h"
#include "tests/stress/length.h"
#include "tests/stress/trained_stack.h"
#include "tests/support/processes.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::test {
namespace {

const server::ServerOptions kDefaults;
const int kCapacity =
    std::max<int>(kDefaults.max_working, 2 * std::thread::hardware_concurrency()) + kDefaults.max_waiting;

// ASan holds freed memory back.
constexpr int kMemorySlack = __has_feature(address_sanitizer) ? 20 : 1;

// A process, and the feature that loads it.
using Target = std::pair<std::string_view, std::string_view>;
constexpr std::array<Target, 8> kTargets = {{{"gateway", "property predict"},
                                             {"graph", "graph import, dry run"},
                                             {"link_prediction", "links predict"},
                                             {"property", "property predict"},
                                             {"diagnosis", "diagnosis predict"},
                                             {"route", "route recommend"},
                                             {"reasoning_evaluator", "rules predict"},
                                             {"rule_miner", "rule exchange"}}};

double Mib(int pid) { return StatusNumber(pid, "VmRSS") / 1024.0; }

double QuantileMs(std::vector<absl::Duration> times, double share) {
  std::ranges::sort(times);
  return times.empty() ? 0
                       : std::round(10 * absl::ToDoubleMilliseconds(times[share * (times.size() - 1)])) / 10;
}

// Threads that call again and again, until this goes.
class Callers {
 public:
  using Caller = std::function<absl::Status()>;
  struct Tally {
    std::vector<absl::Duration> answered, refused;
    std::vector<absl::Status> failures;
  };

  // A caller that is refused comes back after `pause`.
  Callers(int count, const std::function<Caller()>& make, absl::Duration pause = {}) {
    for (int i = 0; i < count; ++i) {
      threads_.emplace_back([this, call = make(), pause](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          const absl::Time start = absl::Now();
          const absl::Status status = call();
          Count(status, absl::Now() - start);
          if (!status.ok()) absl::SleepFor(pause);
        }
      });
    }
  }

  size_t answered() {
    const std::lock_guard lock(mutex_);
    return tally_.answered.size();
  }
  size_t refused() {
    const std::lock_guard lock(mutex_);
    return tally_.refused.size();
  }

  Tally Stop() {
    for (std::jthread& thread : threads_) thread.request_stop();
    threads_.clear();
    return tally_;
  }

 private:
  void Count(const absl::Status& status, absl::Duration took) {
    const std::lock_guard lock(mutex_);
    if (status.ok() || absl::IsResourceExhausted(status)) {
      (status.ok() ? tally_.answered : tally_.refused).push_back(took);
    } else if (tally_.failures.size() < 5) {
      tally_.failures.push_back(status);
    }
  }

  std::mutex mutex_;
  Tally tally_;
  std::vector<std::jthread> threads_;
};

class Load : public TrainedStack {
 protected:
  // Through the gateway each caller has a connection of its own.
  std::function<Callers::Caller()> CallersOf(std::string_view process, const Feature& feature) const {
    if (process != "gateway") {
      return [&feature, client = Must(stack_->Connect(process))] {
        return [&feature, client] {
          return feature.Call(client, {.timeout = absl::Minutes(2), .retry_for = {}});
        };
      };
    }
    return [&feature, port = stack_->port(), token = Must(stack_->TokenFor(process))] {
      return
          [&feature, gateway = std::make_shared<HttpCaller>(port, token)] { return feature.Post(*gateway); };
    };
  }

  absl::Status Health(std::string_view process) const {
    // Another name for the address gives it a connection of its own.
    const std::string address = absl::StrCat("localhost:", PortOf(process, stack_->port()));
    if (process != "gateway")
      return Must(client::Client::Make(std::string(process), address, {})).CheckHealth(absl::Seconds(30));
    const Connection connection(stack_->port());
    connection.Send("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n");
    return connection.Receive().status == 200 ? absl::OkStatus() : absl::UnavailableError("no answer");
  }

  void Overload(std::string_view process, const Feature& feature, int count, int most_mib) {
    SCOPED_TRACE(process);
    const int pid = Must(stack_->PidOf(process));
    const auto make = CallersOf(process, feature);
    ASSERT_OK(make()());
    const double idle_mib = Mib(pid);
    const int64_t idle_threads = StatusNumber(pid, "Threads");
    double mib = 0;
    int64_t threads = 0;
    std::vector<absl::Duration> checks;
    Callers callers(count, make, absl::Milliseconds(500));
    const absl::Time end = absl::Now() + ShortOrLong(absl::Milliseconds(500), absl::Seconds(8));
    EXPECT_TRUE(Eventually([&] {
      mib = std::max(mib, Mib(pid));
      threads = std::max(threads, StatusNumber(pid, "Threads"));
      const absl::Time start = absl::Now();
      EXPECT_OK(Health(process));
      checks.push_back(absl::Now() - start);
      return absl::Now() > end && callers.refused() > 0 && callers.answered() > 0;
    }));
    const Callers::Tally tally = callers.Stop();
    Say(process, ", ", feature.name, ": ", tally.answered.size(), " answered; ", tally.refused.size(),
        " refused in ", QuantileMs(tally.refused, 0.5), " ms (99th percentile ",
        QuantileMs(tally.refused, 0.99), "); health in ", QuantileMs(checks, 0.5), " ms (at most ",
        QuantileMs(checks, 1), "); ", threads, " threads; ", std::round(idle_mib), " to ", std::round(mib),
        " MiB");
    EXPECT_THAT(tally.failures, testing::IsEmpty());
    // A working call may start a few of its own.
    EXPECT_LT(threads, idle_threads + 2 * kCapacity);
    EXPECT_LT(mib, idle_mib + most_mib * kMemorySlack);
    EXPECT_OK(make()());
    EXPECT_EQ(Must(stack_->PidOf(process)), pid);
  }
};

TEST_F(Load, TenTimesCapacityIsRefusedWithBoundedThreadsAndMemory) {
  WorksSize size = kSmallWorks;
  size.rows = 100;
  size.facts = 5'000;
  std::vector<Feature> heavy = Must(FeaturesOf(Must(Works::Simulate(size))));
  // The services share their admission, so the short run takes the gateway and one of them.
  for (const auto& [process, name] : kTargets) {
    if (process == "gateway" || process == "diagnosis" || ShortOrLong(false, true))
      Overload(process, Named(heavy, name), 10 * kCapacity, 300);
  }
}

TEST_F(Load, ManyLargeRequestsAtOnceAreRefusedWithBoundedMemory) {
  Feature large = Named(features_, "graph neighbours");
  auto request = std::make_shared<graph::v1::ListNeighboursRequest>();
  request->CopyFrom(*large.request);
  // Field 15, which it does not know: 16 MiB of text.
  ASSERT_TRUE(request->MergeFromString("\x7A\x80\x80\x80\x08" + std::string(16 << 20, 'x')));
  large.request = request;
  Overload("graph", large, ShortOrLong(kCapacity + 32, 3 * kCapacity + 8), 1'200);
}

TEST_F(Load, CallersThatKeepTheirConnectionsDoNotShutOthersOutOfTheGateway) {
  const std::string token = Must(stack_->TokenFor("gateway"));
  std::list<HttpCaller> callers;
  // Each calls again before its connection would be closed as idle.
  for (int i = 0; i < 3 * kCapacity; ++i) {
    callers.emplace_back(stack_->port(), token);
    if (i % 50 != 0 && i + 1 < 3 * kCapacity) continue;
    for (HttpCaller& caller : callers) ASSERT_OK(Named(features_, "graph neighbours").Post(caller));
  }
}

TEST_F(Load, PromotionUnderTrafficFailsNoCall) {
  for (const SetUpStep& step : works().Trainings()) {
    if (step.name == "failure train" || (step.process == "property" && ShortOrLong(true, false))) continue;
    SCOPED_TRACE(step.process);
    Run(step.command);
    const Feature& feature =
        Named(features_, std::ranges::find(kTargets, step.process, &Target::first)->second);
    Callers callers(4, CallersOf(step.process, feature));
    const int promotions = ShortOrLong(2, 50);
    for (int i = 0; i < promotions; ++i) {
      Run({"models", "promote", absl::StrCat(step.process, "/models/g"), i % 2 == 0 ? "1" : "2"});
      const size_t before = callers.answered();
      ASSERT_TRUE(Eventually([&] { return callers.answered() > before + 8; }));
    }
    const Callers::Tally tally = callers.Stop();
    Say(step.process, ": ", promotions, " promotions during ", tally.answered.size(),
        " calls; the slowest took ", QuantileMs(tally.answered, 1), " ms");
    EXPECT_THAT(tally.failures, testing::IsEmpty());
    EXPECT_THAT(tally.refused, testing::IsEmpty());
  }
}

TEST_F(Load, MemoryIsFlatOverManyCalls) {
  for (auto [process, name] : kTargets) {
    if (process == "rule_miner") continue;
    if (process == "graph" || process == "gateway") name = "graph neighbours";
    const int pid = Must(stack_->PidOf(std::string(process)));
    const Callers::Caller call = CallersOf(process, Named(features_, name))();
    const int calls = ShortOrLong(600, 150'000);
    double warm_mib = 0;
    for (int i = 0; i < calls; ++i) {
      if (i == calls / 10) warm_mib = Mib(pid);
      ASSERT_OK(call());
    }
    Say(process, ", ", name, ": ", std::round(10 * warm_mib) / 10, " MiB after ", calls / 10, " calls, ",
        std::round(10 * Mib(pid)) / 10, " after ", calls);
    EXPECT_LT(Mib(pid), warm_mib + 16 * kMemorySlack) << process;
  }
}

TEST_F(Load, ShutdownEndsWithStreamsOpenAndAJobRunning) {
  std::string facts;
  for (int i = 0; i < 20'000; ++i) absl::StrAppend(&facts, std::string(500, 'a'), i, "\tcauses\tb", i, "\n");
  Run({"graph", "import", "large", File("large.tsv", facts)});
  Run({"links", "train", "large", "--no-wait"});

  // A download that nobody reads, an upload that stalls, and a request whose head never ends.
  std::promise<void> opened, stopped;
  auto download = std::async(std::launch::async, [&, graph = Must(stack_->Connect("graph"))] {
    graph::v1::ExportTableResponse part;
    return graph.Download(Proto<graph::v1::ExportTableRequest>("graph: 'large'"), part, [&] {
      opened.set_value();
      stopped.get_future().wait();
      return absl::CancelledError();
    });
  });
  const Connection upload(stack_->port()), trickle(stack_->port());
  upload.Send(
      "POST /upload/graph/GraphService/ImportTable?name=a.csv HTTP/1.1\r\nHost: localhost\r\nAuthorization: "
      "Bearer " +
      Must(stack_->TokenFor("graph")) + "\r\nContent-Length: 1000000\r\n\r\nhead,");
  trickle.Send("GET / HTTP/1.1\r\nHost: localhost\r\nX-Slow: ");
  const Periodic trickling(absl::Milliseconds(200), [&] { trickle.Send("a"); });
  opened.get_future().wait();

  // Each is asked by itself, since the supervisor would kill one that took too long.
  stack_->supervisor().Signal(SIGSTOP);
  std::map<std::string_view, int> running;
  for (const std::string_view process : kProcesses) running[process] = Must(stack_->PidOf(process));
  const absl::Time start = absl::Now();
  for (const auto& [process, pid] : running) kill(pid, SIGTERM);
  EXPECT_TRUE(Eventually([&] {
    std::erase_if(running, [](const auto& entry) { return StatusNumber(entry.second, "VmRSS") == 0; });
    return running.empty();
  })) << testing::PrintToString(running);
  Say("all had ended after ", std::round(absl::ToDoubleMilliseconds(absl::Now() - start)), " ms");
  stopped.set_value();
  download.wait();
  stack_->supervisor().Signal(SIGTERM);
  stack_->supervisor().Signal(SIGCONT);

  Must(stack_->Restart());
  EXPECT_THAT(Run({"graph", "list", "--format", "csv"}), testing::HasSubstr("large,1,40000,20000"));
}

}  // namespace
}  // namespace tundish::test
