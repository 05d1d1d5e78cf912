// The rule commands, and an evaluator whose miner runs apart from it.
#include <map>
#include <random>

#include "common/base/services.h"
#include "common/server/tokens.h"
#include "tests/support/command_test.h"
#include "tundish/common/v1/jobs.pb.h"

namespace tundish::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Words = std::vector<std::string>;

// Simulated: a fault leads to a state, and that to a defect. All faults but the last four are recorded as
// causes of their defects.
std::string PlantFacts() {
  std::string text = "head,relation,tail\n";
  for (int i = 0; i < 60; ++i) {
    absl::StrAppend(&text, "fault ", i, ",leads to,state ", i, "\nstate ", i, ",shows as,defect ", i, "\n");
    absl::StrAppend(&text, "defect ", i, ",found at,stand ", i % 7, "\n");
    if (i < 56) absl::StrAppend(&text, "fault ", i, ",causes,defect ", i, "\n");
  }
  return text;
}

constexpr char kPlanted[] = "causes(X, Y) <- leads to(X, A), shows as(A, Y)";
constexpr char kOwn[] = "found at(X, Y) <- leads to(X, A), shows as(A, B), found at(B, Y)";
constexpr char kQuestion[] = "head,relation,tail\nfault 59,causes,\n";
constexpr char kBestAnswer[] = "\n1,1,defect 59,";

class RuleCommands : public CommandTest {
 protected:
  void SetUp() override {
    Start({"--only", "graph,reasoning_evaluator,rule_miner"});
    Run({"graph", "import", "g", File("facts.csv", PlantFacts())});
  }

  std::string Predict(std::string_view questions) {
    return Run({"rules", "predict", "g", File("ask.csv", questions), "--top", "2", "--format", "csv"});
  }
  std::string List(Words filters) {
    filters.insert(filters.begin(), {"rules", "list", "g", "--format", "csv"});
    return Run(std::move(filters));
  }
};

TEST_F(RuleCommands, GoFromAGraphToAProvedAnswer) {
  EXPECT_THAT(Refusal({"rules", "list", "g"}), HasSubstr("has no live rules yet"));
  EXPECT_THAT(Run({"rules", "miner"}), HasSubstr("serving"));
  const std::string valid = File("valid.csv", "fault 56,causes,defect 56\nfault 57,causes,defect 57\n");
  Run({"rules", "mine", "g", "--valid", valid, "--rounds", "1", "--pool", "works"});

  EXPECT_THAT(Run({"rules", "list", "g", "--relation", "causes", "--kind", "chain", "--top", "1"}),
              AllOf(StartsWith("If X leads to A and A shows as Y, then X causes Y.\n"),
                    HasSubstr("support 56\n    such as fault ")));
  EXPECT_THAT(List({"--relation", "shows as"}),
              AllOf(HasSubstr("\"shows as(X, Y) <-"), Not(HasSubstr(kPlanted))));
  EXPECT_THAT(List({"--words", "LEADS", "--min-confidence", "0.7"}), HasSubstr(kPlanted));
  for (const Words& filter : {Words{"--words", "stand"}, {"--kind", "entity"}, {"--min-confidence", "0.99"}})
    EXPECT_THAT(List(filter), Not(HasSubstr(kPlanted))) << filter[0];

  EXPECT_THAT(
      Predict(absl::StrCat(kQuestion, ",causes,defect 58\n")),
      AllOf(StartsWith("row,rank,entity,score,"), HasSubstr(kBestAnswer), HasSubstr("\n2,1,fault 58,"),
            HasSubstr("fault 59 -[leads to]-> state 59; state 59 -[shows as]-> defect 59")));
  EXPECT_THAT(
      Run({"rules", "evaluate", "g", File("test.csv", "fault 58,causes,defect 58\n"), "--format", "csv"}),
      AllOf(HasSubstr("mrr,hits_at_1,hits_at_3,hits_at_10"), HasSubstr("\noverall,2,1,1,1,1,")));
  EXPECT_THAT(Refusal({"rules", "evaluate", "g", File("seen.csv", "fault 1,causes,defect 1\n")}),
              HasSubstr("seen.csv"));
}

TEST_F(RuleCommands, KeepOwnAndSwitchedOffRulesThroughMiningAgain) {
  Run({"rules", "mine", "g", "--rounds", "0"});
  EXPECT_THAT(Refusal({"rules", "add", "g", "causes(X, Y) <- makes(X, Y)"}), HasSubstr("makes"));
  Run({"rules", "add", "g", kOwn, "--confidence", "0.75"});
  Run({"rules", "off", "g", "causes(P, Q) <- shows as(M, Q), leads to(P, M)"});
  Run({"rules", "mine", "g", "--rounds", "0", "--seed", "1"});

  EXPECT_THAT(Run({"rules", "list", "g", "--format", "json"}), HasSubstr("\"model_version\": 2"));
  EXPECT_THAT(List({"--state", "own"}), HasSubstr(absl::StrCat(kOwn, "\",chain,own,0,0.75,")));
  EXPECT_THAT(List({"--state", "off"}), HasSubstr(absl::StrCat(kPlanted, "\",chain,off,")));
  EXPECT_THAT(Predict("head,relation,tail\nfault 9,found at,\n"),
              AllOf(HasSubstr("\n1,1,stand 2,"), HasSubstr(kOwn)));
  EXPECT_THAT(Predict(kQuestion), Not(HasSubstr(kPlanted)));
  EXPECT_THAT(Run({"rules", "export", "g"}), AllOf(HasSubstr(kOwn), Not(HasSubstr(kPlanted))));

  for (const char* const rule : {kOwn, kPlanted}) Run({"rules", "reset", "g", rule});
  EXPECT_THAT(Predict(kQuestion), AllOf(HasSubstr(kBestAnswer), HasSubstr(kPlanted)));
  EXPECT_THAT(List({}), Not(HasSubstr(kOwn)));
}

TEST_F(RuleCommands, CarryRulesToAnotherGraphAsText) {
  Run({"rules", "mine", "g", "--rounds", "0"});
  Run({"graph", "import", "other", File("facts.csv", PlantFacts())});
  EXPECT_THAT(
      Refusal({"rules", "import", "other", File("bad.txt", absl::StrCat(kPlanted, "\ncauses(X, Y)\n"))}),
      HasSubstr("line 2: expected \"<-\""));
  const std::string text = Run({"rules", "export", "g"});
  ASSERT_THAT(text, HasSubstr(kPlanted));
  Run({"rules", "import", "other", File("rules.txt", text)});
  const auto lines = [](const std::string& all) -> Words { return absl::StrSplit(all, '\n'); };
  EXPECT_THAT(lines(Run({"rules", "export", "other"})), testing::UnorderedElementsAreArray(lines(text)));
}

// More chains fit it than round 0 finds, so the miner's proposals change the result.
std::string RandomFacts() {
  std::minstd_rand random(1);
  std::string text;
  for (int i = 0; i < 300; ++i) {
    const std::array draws = {random() % 60, random() % 5, random() % 60};
    absl::StrAppend(&text, "e", draws[0], ",r", draws[1], ",e", draws[2], "\n");
  }
  return text;
}

// The plant has graph and evaluator. The miner has a store, tokens and a certificate of its own.
class TwoClouds : public testing::Test {
 protected:
  static constexpr char kEvaluator[] = "reasoning_evaluator", kMiner[] = "rule_miner";

  void SetUp() override {
    NEED_PROGRAM("openssl");
    for (const auto& [side, role] :
         {std::pair("plant", common::v1::ROLE_ADMIN), {"cloud", common::v1::ROLE_EDITOR}}) {
      const std::string stem = Path(side);
      Must(MakePrivateFolder(stem));
      Must(WritePrivateFile(stem + ".token",
                            Must(server::AddToken(stem + ".tokens", {.name = "user", .role = role}))));
      ASSERT_EQ(
          Must(RunProgram({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                           "-nodes", "-subj", absl::StrCat("/CN=", side), "-addext",
                           "subjectAltName=IP:127.0.0.1", "-keyout", stem + ".key", "-out", stem + ".pem"}))
              .status,
          0);
    }
    Launch("graph", "plant", {});
    StartMiner();
  }

  std::string Path(std::string_view name) const { return folder_.path() / name; }
  std::string AddressOf(std::string_view process) const { return Loopback(PortOf(process, ports_.first)); }

  void StartMiner() {
    Launch(kMiner, "cloud",
           {"--tls-cert", Path("cloud.pem"), "--tls-key", Path("cloud.key"), "--tls-client-ca",
            Path("plant.pem")});
  }

  // It shows the certificate of `side`, if there is one, and the token of `token_side`.
  void StartEvaluator(const std::string& side = "plant", const std::string& token_side = "cloud") {
    Words flags = {"--graph",
                   AddressOf("graph"),
                   "--token-file",
                   Path("plant.token"),
                   "--rule-miner",
                   AddressOf(kMiner),
                   "--rule-miner-token-file",
                   Path(token_side + ".token"),
                   "--rule-miner-ca",
                   Path("cloud.pem")};
    if (!side.empty())
      flags.insert(flags.end(),
                   {"--rule-miner-cert", Path(side + ".pem"), "--rule-miner-key", Path(side + ".key")});
    Launch(kEvaluator, "plant", std::move(flags));
  }

  void Kill(const std::string& process) {
    EXPECT_EQ(running_.at(process).Stop(SIGKILL, absl::Seconds(10)), 128 + SIGKILL);
    running_.erase(process);
  }

  Ran Try(Words arguments) const {
    arguments.insert(arguments.begin(),
                     {"tundish", "--server", AddressOf("gateway"), "--token-file", Path("plant.token")});
    return Must(RunProgram(std::move(arguments), {"TUNDISH_CONFIG="}));
  }
  std::string Run(Words arguments) const {
    Ran ran = Try(std::move(arguments));
    EXPECT_EQ(ran.status, 0) << ran.errors;
    return std::move(ran.output);
  }

  common::v1::Job NewestJob() const {
    common::v1::ListJobsResponse response;
    Must(Connect(kEvaluator, "plant").Call(common::v1::ListJobsRequest(), response));
    common::v1::GetJobRequest request;
    request.set_name(response.jobs(0).name());
    common::v1::GetJobResponse answer;
    Must(Connect(kEvaluator, "plant").Call(request, answer));
    return answer.job();
  }

  std::map<std::string, Subprocess> running_;

 private:
  client::Client Connect(const std::string& process, const std::string& side) const {
    client::Security security{.token = Must(ReadFile(Path(side + ".token")))};
    if (process == kMiner)
      security = {security.token, Path("cloud.pem"), Path("plant.pem"), Path("plant.key")};
    return Must(client::Client::Make(process, AddressOf(process), security));
  }

  void Launch(const std::string& process, const std::string& side, Words flags) {
    flags.insert(flags.begin(), {"tundish-" + Dashed(process), "--listen", AddressOf(process), "--metrics",
                                 Loopback(MetricsPortOf(process, ports_.first)), "--database", Path(side),
                                 "--tokens", Path(side + ".tokens")});
    const std::string log = Path(process + ".log");
    Subprocess& child =
        running_.emplace(process, Must(Subprocess::Start({.arguments = flags, .output = log, .errors = log})))
            .first->second;
    const client::Client client = Connect(process, side);
    const auto serves = [&] { return client.CheckHealth(absl::Seconds(1)).ok(); };
    ASSERT_TRUE(Eventually([&] { return child.Wait(absl::ZeroDuration()) || serves(); }) && serves())
        << Must(ReadFile(log));
  }

  void TearDown() override { running_.clear(); }

  TemporaryFolder folder_ = Must(TemporaryFolder::Make());
  FreePorts ports_ = Must(FreePorts::Reserve());
};

TEST_F(TwoClouds, GiveTheRulesOfAnUndisturbedRunAfterEachIsKilledInMidRound) {
  StartEvaluator();
  Must(WritePrivateFile(Path("facts.csv"), RandomFacts()));
  Run({"graph", "import", "g", Path("facts.csv")});
  Must(WritePrivateFile(Path("ask.csv"), "head,relation,tail\n,r0,e1\n"));
  const Words predict = {"rules", "predict", "g", Path("ask.csv")};
  // The list adds the weights.
  const auto rules_of = [&](const std::string& version) {
    return Run({"rules", "export", "g", "--model-version", version}) +
           Run({"rules", "list", "g", "--model-version", version, "--examples", "0", "--format", "csv"});
  };
  Run({"rules", "mine", "g", "--rounds", "3"});
  const std::string undisturbed = rules_of("1");
  const std::string answers = Run(predict);
  ASSERT_THAT(answers, HasSubstr("If "));

  // The miner records an exchange before it learns from it.
  const auto store = Must(store::Database::Open(Path("cloud"), kMiner));
  const auto exchanges = [&] {
    return Must(
        store->ReadValue([](store::Transaction& t) { return t.QueryInt("SELECT COUNT(*) FROM requests"); }));
  };
  ASSERT_EQ(exchanges(), 3);
  Run({"rules", "mine", "g", "--rounds", "3", "--no-wait"});
  ASSERT_TRUE(Eventually([&] { return exchanges() > 3; }));
  Kill(kMiner);
  ASSERT_TRUE(
      Eventually([&] { return NewestJob().progress().stage().starts_with("waiting for the miner: "); }));
  EXPECT_EQ(Run(predict), answers);
  EXPECT_THAT(Try({"rules", "miner"}).errors, HasSubstr("cannot reach rule_miner"));

  StartMiner();
  ASSERT_TRUE(Eventually([&] { return exchanges() > 4; }));
  // This holds the round open.
  running_.at(kMiner).Signal(SIGSTOP);
  ASSERT_EQ(NewestJob().state(), common::v1::JOB_STATE_RUNNING);
  Kill(kEvaluator);
  running_.at(kMiner).Signal(SIGCONT);
  // In place of ten seconds' wait. The tests of jobs and of replicas let a lease run out.
  Must(Must(store::Database::Open(Path("plant"), kEvaluator))->Write([](store::Transaction& t) {
    return t.Execute("UPDATE jobs SET lease_until_ms = 0");
  }));
  StartEvaluator();
  ASSERT_TRUE(Eventually([&] { return NewestJob().state() > common::v1::JOB_STATE_RUNNING; }));

  const common::v1::Job job = NewestJob();
  ASSERT_EQ(job.state(), common::v1::JOB_STATE_SUCCEEDED) << job.message();
  EXPECT_EQ(job.attempts(), 2);
  EXPECT_EQ(job.progress().loss_curve_size(), 4);
  EXPECT_EQ(exchanges(), 6);
  // Not EXPECT_EQ, which would print thousands of lines.
  EXPECT_TRUE(rules_of("2") == undisturbed);
  // The miner's part shows in what was compared.
  Run({"rules", "mine", "g", "--rounds", "0"});
  EXPECT_FALSE(undisturbed.starts_with(Run({"rules", "export", "g", "--model-version", "3"})));
}

TEST_F(TwoClouds, ServeOnlyAnEvaluatorWithItsCertificateAndTheMinersToken) {
  const auto state = [&](const std::string& certificate, const std::string& token) {
    StartEvaluator(certificate, token);
    const Ran ran = Try({"rules", "miner"});
    Kill(kEvaluator);
    return ran.output + ran.errors;
  };
  EXPECT_THAT(state("plant", "cloud"), HasSubstr("serving"));
  EXPECT_THAT(state("", "cloud"), HasSubstr("cannot reach rule_miner"));
  EXPECT_THAT(state("cloud", "cloud"), HasSubstr("cannot reach rule_miner"));
  EXPECT_THAT(state("plant", "plant"), AllOf(HasSubstr("down"), HasSubstr("token")));
}

}  // namespace
}  // namespace tundish::test
