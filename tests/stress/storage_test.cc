// A full disk, a damaged model or store, and a store from a newer version: a clear error, and no harm.
#include <sched.h>
#include <sys/mount.h>

#include <fstream>

#include "tests/support/fixtures.h"
#include "tests/support/works.h"

namespace tundish::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// A disk that only this process and its children see. A plain user needs a process without threads for that.
class SmallDisk {
 public:
  explicit SmallDisk(std::filesystem::path folder) : folder_(std::move(folder)) {
    const int user = geteuid(), group = getegid();
    if (unshare(CLONE_NEWNS | (user == 0 ? 0 : CLONE_NEWUSER)) != 0) return;
    if (user != 0) {
      std::ofstream("/proc/self/setgroups") << "deny";
      std::ofstream("/proc/self/uid_map") << absl::StrCat(user, " ", user, " 1");
      std::ofstream("/proc/self/gid_map") << absl::StrCat(group, " ", group, " 1");
    }
    mounted_ = mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
               mount("none", folder_.c_str(), "tmpfs", 0, "size=96m,mode=700") == 0;
  }
  SmallDisk(const SmallDisk&) = delete;
  ~SmallDisk() { umount2(folder_.c_str(), MNT_DETACH); }

  bool mounted() const { return mounted_; }

  void FillBut(uintmax_t bytes) const {
    const std::string filling(std::filesystem::space(folder_).available - bytes, 'x');
    std::ofstream(folder_ / "filling", std::ios::app) << filling;
  }
  void Free() const { std::filesystem::remove(folder_ / "filling"); }

 private:
  const std::filesystem::path folder_;
  bool mounted_ = false;
};

class Storage : public StoreTest {
 protected:
  void Start(const std::string& database) {
    stack_ = Must(Stack::Start({"--database", database, "--only", "graph,diagnosis"}));
    Run({"graph", "import", "g", works_.File("facts.csv")});
    Run(training_);
  }
  std::string Run(std::vector<std::string> arguments) { return Must(stack_->Run(std::move(arguments))); }
  absl::Status Try(std::vector<std::string> arguments) { return stack_->Run(std::move(arguments)).status(); }

  std::string Answers() {
    return Run({"graph", "export", "g"}) + Run({"diagnosis", "predict", "g", works_.File("new-cases.csv")});
  }
  void Change(const std::string& process, const std::string& sql) {
    Must(Must(store::Database::Open(location(), process))->Write([&](store::Transaction& t) {
      return t.Execute(sql);
    }));
  }
  void Stop() { stack_->supervisor().Stop(SIGTERM, absl::Seconds(30)); }

  const Works works_ = Must(Works::Simulate(kSmallWorks));
  const std::vector<std::string> training_ = {"diagnosis", "train", "g", works_.File("cases.csv"),
                                              "--cause",   "fault"};
  std::unique_ptr<Stack> stack_;
};

MATCHER_P(Says, words, "") {
  return testing::ExplainMatchResult(words, std::string(arg.message()), result_listener);
}

TEST_P(Storage, RefusesWritesWhileItsDiskIsFullGoesOnAnsweringAndNeedsNoRestart) {
  const TemporaryFolder folder = Must(TemporaryFolder::Make());
  const SmallDisk disk(folder.path());
  SKIP_UNLESS(disk.mounted(), "this user cannot mount a disk of its own");
  if (postgres_) {
    // Its tables, but not its log, without room for which it stops.
    Must(postgres_->Restart());
    Must(postgres_->Execute("CREATE TABLESPACE small LOCATION '" + folder.path().string() + "'"));
    Must(postgres_->Execute("ALTER DATABASE postgres SET default_tablespace = small"));
  }
  Start(postgres_ ? location() : folder.path().string());
  const std::string before = Answers(), processes = Run({"status"});
  std::string facts;
  for (int i = 0; i < 200'000; ++i) absl::StrAppend(&facts, "cause ", i, "\tcauses\tdefect ", i, "\n");
  Must(WritePrivateFile(works_.File("large.tsv"), facts));
  const std::vector<std::string> import = {"graph", "import", "g", works_.File("large.tsv")};

  // The disk fills in the middle of the import, and is then full to the last byte.
  const auto says_full = Says(testing::ContainsRegex("disk is full|No space left"));
  disk.FillBut(5 << 20);
  EXPECT_THAT(Try(import), says_full);
  disk.FillBut(0);
  EXPECT_THAT(Try(import), says_full);
  absl::Status trained;
  for (int i = 0; i < 20 && trained.ok(); ++i)
    trained = Try({"diagnosis", "train", "other", works_.File("cases.csv"), "--cause", "fault", "--no-wait"});
  EXPECT_THAT(trained, says_full);
  EXPECT_EQ(Answers(), before);

  disk.Free();
  Run({"graph", "add", "h", "a", "causes", "b"});
  Run(training_);
  EXPECT_EQ(Run({"status"}), processes);
  Must(stack_->Restart());
  EXPECT_THAT(before, testing::StartsWith(Run({"graph", "export", "g"})));
  EXPECT_THAT(Run(import), HasSubstr("200000"));
  stack_.reset();
}

TEST_P(Storage, AnswersFromTheVersionBeforeADamagedModelAndSaysSoIfThereIsNone) {
  Start(location());
  const std::string first = Answers();
  Run(training_);
  Stop();
  const std::string damage =
      "UPDATE blob_chunks SET data = substr(data, 2) WHERE batch IN (SELECT batch FROM model_versions WHERE "
      "version = ";
  Change("diagnosis", damage + "2)");
  Must(stack_->Restart());
  EXPECT_EQ(Answers(), first);
  EXPECT_THAT(Try({"models", "promote", "g", "2"}),
              Says(HasSubstr("versions/2 does not match its checksum")));

  Stop();
  Change("diagnosis", damage + "1)");
  Must(stack_->Restart());
  EXPECT_THAT(Try({"diagnosis", "predict", "g", works_.File("new-cases.csv")}),
              Says(HasSubstr("does not match its checksum")));
  Run(training_);
  Run({"diagnosis", "predict", "g", works_.File("new-cases.csv")});
}

TEST_P(Storage, LeavesAStoreFromANewerVersionAsItIs) {
  Start(location());
  const std::string before = Answers();
  Stop();
  Change("diagnosis", "UPDATE schema_versions SET version = version + 1 WHERE module = 'jobs'");
  EXPECT_THAT(stack_->Restart(),
              Says(AllOf(HasSubstr("diagnosis did not start"), HasSubstr("run the newer Tundish"))));
  Change("diagnosis", "UPDATE schema_versions SET version = version - 1 WHERE module = 'jobs'");
  Must(stack_->Restart());
  EXPECT_EQ(Answers(), before);
}

ON_BOTH_STORES(Storage);

TEST(SqliteFile, ThatIsDamagedIsNamedAndLeftAsItIs) {
  const auto stack = Must(Stack::Start({"--only", "graph"}));
  stack->supervisor().Stop(SIGTERM, absl::Seconds(30));
  const std::filesystem::path file = stack->data() / "graph.sqlite";
  const std::string damaged = Must(ReadFile(file)).replace(0, 6, "Broken");
  Must(WritePrivateFile(file, damaged));
  EXPECT_THAT(stack->Restart(), Says(AllOf(HasSubstr("graph.sqlite"), HasSubstr("not a database"))));
  EXPECT_EQ(Must(ReadFile(file)), damaged);
}

}  // namespace
}  // namespace tundish::test
