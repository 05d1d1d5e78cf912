// One more than a limit is refused by its name, with nothing stored and no service lost. The limit itself
// works.
#include <iostream>
#include <thread>

#include "tests/limits/trials.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"

namespace tundish::test {
namespace {

// All that this process has started, and they in turn.
std::vector<int> Descendants() {
  std::vector<int> all = ChildrenOf(getpid());
  for (size_t i = 0; i < all.size(); ++i) std::ranges::copy(ChildrenOf(all[i]), std::back_inserter(all));
  return all;
}

int64_t KibOf(const std::vector<int>& processes) {
  int64_t kib = 0;
  for (const int process : processes) kib += StatusNumber(process, "VmRSS");
  return kib;
}

// Prints the time, and the memory that the command, the services and their jobs took together.
Ran Measured(const Stack& stack, const Trial& trial, int64_t count, int most_seconds) {
  Words command = trial.command(Bench(stack), count);
  command.insert(command.begin(), {"timeout", absl::StrCat(most_seconds), "tundish", "--data", stack.data()});
  std::vector<int> processes = Descendants();
  const int64_t idle = KibOf(processes);
  int64_t peak = idle;
  std::jthread watcher([&](const std::stop_token& stop) {
    for (int tick = 0; !stop.stop_requested(); absl::SleepFor(absl::Milliseconds(20))) {
      // Finding them costs far more than weighing them.
      if (++tick % 25 == 2) processes = Descendants();
      peak = std::max(peak, KibOf(processes));
    }
  });
  const absl::Time start = absl::Now();
  const Ran ran = Must(RunProgram(command, {"TUNDISH_TOKEN=", "TUNDISH_CONFIG="}));
  const double seconds = absl::ToDoubleSeconds(absl::Now() - start);
  watcher = {};
  std::cout << absl::StrFormat("%-40s %11s  %-7s %6.1f s %6d MiB\n", trial.name,
                               trial.most == 0 ? "" : absl::StrCat(count),
                               ran.status == 0 ? "works" : "refused", seconds, (peak - idle) >> 10)
            << std::flush;
  return ran;
}

void Try(const std::vector<Trial>& trials, Words flags) {
  constexpr int kSecondsToRefuse = 60, kSecondsToWork = 900;
  const std::unique_ptr<Stack> stack = Must(Stack::Start(std::move(flags)));
  for (const Trial& trial : trials) {
    if (trial.prepare) trial.prepare(Bench(*stack));
  }
  // Every write is in the audit trail, and a service that died has another process id.
  const auto state = [&] { return Must(stack->Run({"audit"})) + Must(stack->Run({"status"})); };
  const std::string before = state();
  for (const Trial& trial : trials) {
    const Ran ran = Measured(*stack, trial, trial.most + 1, kSecondsToRefuse);
    EXPECT_EQ(ran.status, 1) << trial.name;
    EXPECT_THAT(ran.errors, testing::HasSubstr(trial.refusal)) << trial.name;
  }
  EXPECT_EQ(state(), before);
  for (const Trial& trial : trials) {
    if (trial.most == 0) continue;
    const Ran ran = Measured(*stack, trial, trial.most, kSecondsToWork);
    EXPECT_EQ(ran.status, 0) << trial.name << ": " << ran.errors;
  }
}

TEST(Limits, ThatAreQuickToReachHoldFromBothSides) { Try(QuickTrials(), {"--only", "graph"}); }

TEST(Limits, OfAUnitHoldFromBothSides) { Try(QuickPlantTrials(), {"--only", "graph"}); }

TEST(Limits, StopSmallFilesThatUnpackIntoHugeOnes) { Try(QuickBombs(), {"--only", "graph"}); }

// tools/limits runs it. TUNDISH_LIMITS is a part of the names of the trials that are wanted.
TEST(Limits, DISABLED_AllHoldFromBothSides) {
  int tried = 0;
  for (const auto trials :
       {QuickTrials, QuickPlantTrials, QuickBombs, LargeBombs, LargePlantTrials, LargeTrials}) {
    for (const Trial& trial : trials()) {
      if (!absl::StrContains(trial.name, absl::NullSafeStringView(std::getenv("TUNDISH_LIMITS")))) continue;
      Try({trial}, {});
      ++tried;
    }
  }
  EXPECT_GT(tried, 0);
}

}  // namespace
}  // namespace tundish::test
