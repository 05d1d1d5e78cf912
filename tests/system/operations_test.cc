// Backups, the audit trail, deleting, certificates, and the files in deploy/.
#include <regex>

#include "tests/support/command_test.h"

namespace tundish::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Operations : public CommandTest {
 protected:
  // A graph, and two versions of a model, each with its dataset.
  void Fill() {
    Run({"graph", "import", "g", File("g.csv", "head,relation,tail\n偏析,causes,crack\n")});
    std::string cases = "fault,noise,heat\n";
    for (int i = 0; i < 4; ++i)
      cases += "bearing,yes,no\nbearing,yes,yes\nbearing,no,no\nseal,no,yes\nseal,no,no\nseal,yes,yes\n";
    for (const char* more : {"", "seal,no,no\n"})
      Run({"diagnosis", "train", "m", File("cases.csv", cases + more), "--cause", "fault"});
    Run({"models", "promote", "m", "2"});
  }

  std::string Answers() {
    return Run({"graph", "export", "g"}) +
           Run({"diagnosis", "predict", "m", File("ask.csv", "noise\nyes\n"), "--format", "csv"}) +
           Run({"datasets", "export", "m"});
  }

  // Into an empty stack, over one that has gone on since, and never into one that runs.
  void CheckBackUpAndRestore(const std::string& database) {
    Start({"--only", "graph,diagnosis", "--database", database});
    Fill();
    const std::string before = Answers(), backup = stack_->folder() / "backup";
    EXPECT_THAT(Run({"backup", backup, "--format", "csv"}),
                testing::MatchesRegex("service,megabytes\ndiagnosis,.*\ngraph,.*\n"));
    EXPECT_THAT(Refusal({"backup", backup}), HasSubstr("not empty"));
    Run({"graph", "import", "g", File("later.csv", "head,relation,tail\nlater,causes,crack\n")});
    EXPECT_THAT(Refusal({"restore", backup, "--replace"}), HasSubstr("in use"));
    Run({"down"});
    EXPECT_THAT(Refusal({"restore", backup}), HasSubstr("--replace"));
    Run({"restore", backup, "--replace"});
    Must(stack_->Restart());
    EXPECT_EQ(Answers(), before);
  }

  TemporaryFolder folder_ = Must(TemporaryFolder::Make());
};

TEST_F(Operations, RestoreABackupOfARunningSqliteStackButNoDamagedOne) {
  CheckBackUpAndRestore(folder_.path());
  const std::filesystem::path backup = stack_->folder() / "backup", empty = stack_->folder() / "empty";
  std::string bytes = Must(ReadFile(backup / "graph.sqlite"));
  bytes[bytes.size() / 2] ^= 1;
  Must(WritePrivateFile(backup / "graph.sqlite", bytes));
  EXPECT_THAT(Refusal({"restore", backup, "--database", empty}), HasSubstr("damaged"));
  EXPECT_FALSE(std::filesystem::exists(empty));
}

TEST_F(Operations, RestoreABackupOfARunningPostgresStack) {
  NEED_PROGRAM("postgres");
  const auto postgres = Must(Postgres::Start());
  CheckBackUpAndRestore(postgres->url());
  stack_.reset();
}

TEST_F(Operations, CopyAStoppedSqliteStackIntoPostgres) {
  NEED_PROGRAM("postgres");
  const auto postgres = Must(Postgres::Start());
  Start({});
  Fill();
  const std::string before = Answers();
  EXPECT_THAT(Refusal({"copy", "--to", postgres->url()}), HasSubstr("in use"));
  Run({"down"});
  Run({"copy", "--to", postgres->url()});
  EXPECT_THAT(Refusal({"copy", "--to", postgres->url()}), HasSubstr("--replace"));
  Start({"--database", postgres->url()});
  EXPECT_EQ(Answers(), before);
  EXPECT_THAT(Run({"diagnosis", "train", "m"}), HasSubstr("versions/3"));
  stack_.reset();
}

TEST_F(Operations, DeleteOnlyWhatIsNotLiveAndShowItInTheAuditTrail) {
  Start({"--only", "graph,diagnosis"});
  Fill();
  const std::string before = Answers();
  EXPECT_THAT(Refusal({"models", "delete", "m", "2"}), HasSubstr("is live"));
  EXPECT_THAT(Refusal({"datasets", "delete", "diagnosis/datasets/2"}), HasSubstr("is live"));
  const std::string editor = File("ada.token", Run({"tokens", "add", "ada", "--role", "editor"}));
  EXPECT_THAT(Refusal({"--token-file", editor, "models", "delete", "m", "1"}), HasSubstr("admin"));
  EXPECT_THAT(Refusal({"--token-file", editor, "audit"}), HasSubstr("admin"));
  Run({"models", "delete", "m", "1"});
  Run({"datasets", "delete", "diagnosis/datasets/1"});
  EXPECT_THAT(Refusal({"models", "promote", "m", "1"}), HasSubstr("no version 1"));
  EXPECT_THAT(Run({"datasets", "list"}), Not(HasSubstr("datasets/1")));
  EXPECT_EQ(Answers(), before);

  Run({"--token-file", editor, "graph", "import", "h", File("h.csv", "head,relation,tail\na,causes,b\n")});
  EXPECT_THAT(Run({"audit", "--format", "csv"}),
              testing::ContainsRegex(
                  "admin,graph,GraphService/ImportTable.*DeleteModelVersion.*DeleteDataset.*,ada,graph"));
  EXPECT_THAT(Run({"audit", "--caller", "ada", "--format", "csv"}), Not(HasSubstr("admin")));
  EXPECT_EQ(Run({"audit", "--since", "2999-01-01", "--format", "csv"}),
            "time,caller,service,method,request_id\n");
}

TEST_F(Operations, MakeSecretsThatLastAndCertificatesThatOnlyTheirAuthorityVouchesFor) {
  const std::filesystem::path at = folder_.path();
  const auto succeeds = [](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "tundish");
    return Must(RunProgram(arguments)).status == 0;
  };
  ASSERT_TRUE(succeeds({"secrets", at}));
  const std::string token = Must(ReadFile(at / "admin/admin.token")),
                    password = Must(ReadFile(at / "grafana/password"));
  ASSERT_TRUE(succeeds({"secrets", at}));
  EXPECT_EQ(Must(ReadFile(at / "admin/admin.token")) + Must(ReadFile(at / "grafana/password")),
            token + password);
  ASSERT_TRUE(succeeds({"cert", "mes", "--folder", at / "admin"}));
  ASSERT_TRUE(succeeds({"cert", "mes", "--folder", at / "other"}));
  EXPECT_FALSE(succeeds({"cert", "x", "--folder", at / "other", "--host", "a/b"}));

  const FreePorts ports = Must(FreePorts::Reserve());
  const std::string address = absl::StrCat("127.0.0.1:", ports.first);
  const Subprocess graph = Must(Subprocess::Start(
      {.arguments = {"tundish-graph", "--listen", address, "--metrics",
                     absl::StrCat("127.0.0.1:", ports.first + 1), "--database", at / "data", "--tokens",
                     at / "services/tokens", "--tls-cert", at / "services/tls.pem", "--tls-key",
                     at / "services/tls.key", "--tls-client-ca", at / "public/ca.pem"}}));
  const auto lists = [&](const std::string& signer) {
    return succeeds({"--address", "graph=" + address, "--token-file", at / "admin/admin.token", "--tls-ca",
                     at / "public/ca.pem", "--tls-cert", at / signer / "mes.pem", "--tls-key",
                     at / signer / "mes.key", "graph", "list"});
  };
  EXPECT_TRUE(Eventually([&] { return lists("admin"); }));
  EXPECT_FALSE(lists("other"));
}

// tests/deploy/compose runs the queries themselves, which takes minutes.
TEST(Monitoring, NamesOnlyMetricsThatTheCodeSets) {
  std::string code;
  for (const char* folder : {"common", "services"}) {
    for (auto entry = std::filesystem::recursive_directory_iterator(SourcePath(folder));
         entry != decltype(entry)(); ++entry) {
      if (entry->path().filename() == "node_modules") entry.disable_recursion_pending();
      if (entry->path().extension() == ".cc" || entry->path().extension() == ".h")
        code += Must(ReadFile(entry->path()));
    }
  }
  const std::regex metric("(tundish_[a-z_0-9]+?)(_bucket)?\\b");
  int found = 0;
  for (const char* file :
       {"prometheus/alerts.yml", "grafana/dashboards/operations.json", "grafana/dashboards/models.json"}) {
    const std::string text = Must(ReadFile(SourcePath("deploy") / file));
    for (auto match = std::sregex_iterator(text.begin(), text.end(), metric); match != std::sregex_iterator();
         ++match, ++found)
      EXPECT_TRUE(absl::StrContains(code, "\"" + match->str(1) + "\"")) << match->str(1) << " in " << file;
  }
  EXPECT_GT(found, 30);
}

}  // namespace
}  // namespace tundish::test
