// kill -9 in the middle of the work.
#include <future>

#include "tests/support/fixtures.h"
#include "tests/support/stack.h"

namespace tundish::test {
namespace {

using testing::HasSubstr;

class Crash : public StoreTest {
 protected:
  void Start(const std::string& processes) {
    stack_ = Must(Stack::Start({"--database", location(), "--only", processes}));
  }
  std::string Run(std::vector<std::string> arguments) { return Must(stack_->Run(std::move(arguments))); }

  void Kill(const std::string& process) {
    const int pid = Must(stack_->PidOf(process));
    ASSERT_GT(pid, 0);
    kill(pid, SIGKILL);
    ASSERT_TRUE(
        Eventually([&] { return Must(stack_->PidOf(process)) != pid && stack_->Run({"status"}).ok(); }));
  }

  std::string WriteChain(const std::string& name, int facts) {
    std::string text;
    for (int i = 0; i < facts; ++i) absl::StrAppend(&text, name, i, "\tcauses\t", name, i + 1, "\n");
    Must(WritePrivateFile(stack_->folder() / name, text));
    return stack_->folder() / name;
  }

  std::unique_ptr<Stack> stack_;
};

TEST_P(Crash, DuringAnImportLosesNothingAcknowledgedAndLeavesNothingHalfWritten) {
  Start("graph");
  Run({"graph", "import", "g", WriteChain("small", 10)});
  const std::string large = WriteChain("large", 400'000);
  const int pid = Must(stack_->PidOf("graph"));
  const auto store = Must(store::Database::Open(location(), "graph"));
  auto import = std::async(std::launch::async, [&] { return stack_->Try({"graph", "import", "g", large}); });
  ASSERT_TRUE(Eventually([&] {
    return Must(store->ReadValue(
               [](store::Transaction& t) { return t.QueryInt("SELECT COUNT(*) FROM drafts"); })) > 0;
  }));
  kill(pid, SIGKILL);

  // The command tries again by itself, and may or may not be in time.
  const bool acknowledged = Must(import.get()).status == 0;
  ASSERT_TRUE(Eventually([&] { return stack_->Run({"status"}).ok(); }));
  Kill("graph");
  const std::string whole = "\ng,2,400012,400010\n";
  EXPECT_THAT(Run({"graph", "list", "--format", "csv"}),
              testing::AnyOf(HasSubstr(whole), HasSubstr(acknowledged ? whole : "\ng,1,11,10\n")));
  Run({"graph", "import", "g", large});
  EXPECT_THAT(Run({"graph", "list", "--format", "csv"}), HasSubstr(whole));
  EXPECT_THAT(Run({"graph", "neighbours", "g", "large0", "--format", "csv"}),
              HasSubstr("large0,causes,large1,,1,"));
}

TEST_P(Crash, DuringTrainingOnlyDelaysIt) {
  Start("graph,link_prediction");
  Run({"graph", "import", "g", WriteChain("e", 150)});
  const int pid = Must(stack_->PidOf("link_prediction"));
  const auto store = Must(store::Database::Open(location(), "link_prediction"));
  auto training = std::async(std::launch::async,
                             [&] { return stack_->Run({"links", "train", "g", "--time-budget", "2s"}); });
  ASSERT_TRUE(Eventually([&] {
    return Must(store->ReadValue([](store::Transaction& t) {
             return t.QueryInt("SELECT COUNT(*) FROM jobs WHERE state = 2");
           })) > 0;
  }));
  kill(pid, SIGKILL);
  Kill("graph");
  ASSERT_OK(training.get());
  EXPECT_THAT(Run({"jobs", "show", "link_prediction/jobs/1", "--format", "json"}),
              HasSubstr("\"attempts\": 2"));

  // The whole stack this time.
  stack_->supervisor().Stop(SIGKILL, absl::Seconds(10));
  Must(stack_->Restart());
  EXPECT_THAT(Run({"models", "list", "--format", "csv"}),
              testing::MatchesRegex("[^\n]*\nlink_prediction,g,1,yes,[^\n]*\n"));
  EXPECT_THAT(Run({"causes", "g", "e100", "--format", "csv"}), HasSubstr("inferred"));
}

ON_BOTH_STORES(Crash);

}  // namespace
}  // namespace tundish::test
