// How much the slowest answers suffer while two jobs keep every core busy.
#include "common/base/status.h"
#include "tests/support/features.h"
#include "tests/support/processes.h"
#include "tools/benchmarks/benchmark.h"

namespace tundish::bench {
namespace {

constexpr std::array kFeatures = {"graph neighbours", "causes",           "links predict",
                                  "rules predict",    "property predict", "diagnosis predict",
                                  "route recommend"};

// Of 1,000 calls with a pause between them, as a plant's callers leave.
absl::StatusOr<double> Percentile99Ms(const test::Stack& stack, const test::Feature& feature) {
  ASSIGN_OR_RETURN(const client::Client client, stack.Connect(feature.process));
  RETURN_IF_ERROR(feature.Call(client));
  std::vector<double> seconds(1'000);
  for (double& taken : seconds) {
    absl::SleepFor(absl::Milliseconds(1));
    ASSIGN_OR_RETURN(taken, Seconds([&] { return feature.Call(client); }));
  }
  std::ranges::sort(seconds);
  return 1e3 * seconds[seconds.size() * 99 / 100];
}

absl::Status DuringTraining() {
  ASSIGN_OR_RETURN(const test::Works works, test::Works::Simulate(test::kSmallWorks));
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start());
  RETURN_IF_ERROR(works.SetUp(*stack));
  ASSIGN_OR_RETURN(const std::vector<test::Feature> features, FeaturesOf(works));
  std::map<std::string_view, double> idle;
  for (const std::string_view name : kFeatures) {
    ASSIGN_OR_RETURN(idle[name], Percentile99Ms(*stack, Named(features, name)));
  }

  test::WorksSize size = test::kSmallWorks;
  size.facts = size.coils = 100'000;
  ASSIGN_OR_RETURN(const test::Works large, test::Works::Simulate(size));
  RETURN_IF_ERROR(stack->Run({"graph", "import", "large", large.File("facts.csv")}).status());
  RETURN_IF_ERROR(stack->Run({"links", "train", "large", "--no-wait"}).status());
  RETURN_IF_ERROR(
      stack
          ->Run({"property", "train", "large", large.File("coils.csv"), "--target", "yield_mpa", "--no-wait"})
          .status());
  absl::SleepFor(absl::Seconds(2));
  for (const std::string_view name : kFeatures) {
    ASSIGN_OR_RETURN(const double busy, Percentile99Ms(*stack, Named(features, name)));
    Report({.what = absl::StrCat(name, ", 99th percentile"),
            .unit = "ms",
            .tundish = busy,
            .peer_name = "idle",
            .peer = idle[name]});
    Report({.what = "  times its idle value", .tundish = busy / idle[name], .bound = 3});
  }
  for (const std::string_view process : {"link_prediction", "property"}) {
    ASSIGN_OR_RETURN(const int pid, stack->PidOf(process));
    if (test::ChildrenOf(pid).empty()) return FailedPrecondition("the job of ", process, " ended too soon");
  }
  return absl::OkStatus();
}

const bool registered = Register("during-training", DuringTraining);

}  // namespace
}  // namespace tundish::bench
