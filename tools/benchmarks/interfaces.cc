// Every feature through gRPC, the gateway and the command line, on a small works and on a large one.
#include <absl/strings/match.h>

#include "common/base/status.h"
#include "tests/support/features.h"
#include "tools/benchmarks/benchmark.h"
#include "tundish/common/v1/access.pb.h"

namespace tundish::bench {
namespace {

// Ten times the demo's graph, coils and motors and a batch of 1,000, and as many heats as one import takes.
constexpr test::WorksSize kLargeWorks = {.facts = 17'000,
                                         .coils = 40'000,
                                         .heats = 10'000,
                                         .motors = 600,
                                         .rows = 10'000,
                                         .link_budget_seconds = 30};

// The median of as many runs as fit in a third of a second, after a first that may fill caches.
absl::StatusOr<double> Milliseconds(absl::FunctionRef<absl::Status()> work) {
  ASSIGN_OR_RETURN(const double first, Seconds(work));
  if (first > 2) return 1e3 * first;
  ASSIGN_OR_RETURN(const double second, Seconds(work));
  const int runs = std::min(0.3 / second, 1'000.0);
  ASSIGN_OR_RETURN(const double median, runs < 2 ? second : MedianSeconds(runs, work));
  return 1e3 * median;
}

absl::Status TimeFeature(const test::Stack& stack, const test::Feature& feature, bool judge_gateway) {
  ASSIGN_OR_RETURN(const client::Client client, stack.Connect(feature.process));
  ASSIGN_OR_RETURN(const double grpc, Milliseconds([&] { return feature.Call(client); }));
  Report({.what = feature.name + ", gRPC", .unit = "ms", .tundish = grpc});
  if (feature.command.empty()) return absl::OkStatus();

  ASSIGN_OR_RETURN(const std::string token, stack.TokenFor(feature.process));
  test::HttpCaller gateway(stack.port(), token);
  ASSIGN_OR_RETURN(const double http, Milliseconds([&] { return feature.Post(gateway); }));
  Report({.what = feature.name + ", HTTP", .unit = "ms", .tundish = http});
  if (judge_gateway && grpc < 1) {
    common::v1::GetCallerResponse caller;
    ASSIGN_OR_RETURN(const double empty,
                     Milliseconds([&] { return client.Call(common::v1::GetCallerRequest(), caller); }));
    Report({.what = "  the gateway adds, in empty gRPC calls", .tundish = (http - grpc) / empty, .bound = 7});
  }
  const auto run = [&] {
    const absl::Status status = stack.Run(feature.command).status();
    // A design that finds no way has searched for one all the same.
    return absl::StrContains(status.message(), "limits cannot be reached") ? absl::OkStatus() : status;
  };
  ASSIGN_OR_RETURN(const double command, Milliseconds(run));
  Report({.what = feature.name + ", command", .unit = "ms", .tundish = command});
  return absl::OkStatus();
}

absl::Status Interfaces(test::WorksSize size) {
  // Not the seed of the tests.
  size.seed = 41;
  ASSIGN_OR_RETURN(const test::Works works, test::Works::Simulate(size));
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start());
  for (const std::vector<test::SetUpStep>& steps :
       {works.Imports(), works.Trainings(), {{"links suggest", "", {"links", "suggest", "g"}}}}) {
    for (const test::SetUpStep& step : steps) {
      ASSIGN_OR_RETURN(const double seconds, Seconds([&] { return stack->Run(step.command).status(); }));
      Report({.what = step.name + ", command", .unit = "s", .tundish = seconds});
    }
  }
  ASSIGN_OR_RETURN(const std::vector<test::Feature> features, FeaturesOf(works));
  for (const test::Feature& feature : features) {
    if (const absl::Status timed = TimeFeature(*stack, feature, size.rows == 1); !timed.ok())
      return WithContext(timed, feature.name);
  }
  return absl::OkStatus();
}

const bool registered = Register("interfaces-small", [] { return Interfaces(test::kSmallWorks); }) &&
                        Register("interfaces-large", [] { return Interfaces(kLargeWorks); });

}  // namespace
}  // namespace tundish::bench
