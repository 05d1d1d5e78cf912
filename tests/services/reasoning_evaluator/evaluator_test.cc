// The evaluator over gRPC, with a real graph service and a miner that records what it is sent.
#include <random>

#include "common/rules/rule_model.h"
#include "services/graph/graph_service.h"
#include "services/reasoning_evaluator/checkpoints.h"
#include "services/reasoning_evaluator/rule_service.h"
#include "tests/support/fixtures.h"
#include "tests/support/test_server.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::reasoning_evaluator {
namespace {

using absl::StatusCode;
using rule_miner::v1::ExchangeRulesRequest;
using rule_miner::v1::ExchangeRulesResponse;
using test::FailsWith;
using test::Must;
using test::Proto;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kPlanted = "remedy(X, Y) <- causes(A, X), remedy(A, Y)";

// Simulated: a defect has the remedy of its cause, and the first 60 occur in one place. Every entity's name
// starts with "zq". The first ten defects' remedies are `held_out`.
test::Rows Plant(test::Rows& held_out) {
  test::Rows rows = held_out = {{"head", "relation", "tail"}};
  for (int i = 0; i < 120; ++i) {
    const std::string defect = absl::StrCat("zq defect ", i), cause = absl::StrCat("zq cause ", i),
                      remedy = absl::StrCat("zq remedy ", i);
    rows.push_back({cause, "causes", defect});
    rows.push_back({cause, "remedy", remedy});
    (i < 10 ? held_out : rows).push_back({defect, "remedy", remedy});
    if (i < 60) rows.push_back({defect, "occurs in", "zq mould"});
    if (i < 65) rows.push_back({defect, "found by", "zq camera"});
  }
  return rows;
}

struct RecordingMiner {
  absl::Status Exchange(const Call& call, const ExchangeRulesRequest& request,
                        ExchangeRulesResponse& response) {
    if (refusals-- > 0) return absl::ResourceExhaustedError("busy");
    traffic += call.request_id + request.SerializeAsString();
    ++exchanges;
    response = answer;
    return failure;
  }

  std::string traffic;
  int exchanges = 0, refusals = 0;
  ExchangeRulesResponse answer;
  absl::Status failure;
};

class Evaluator : public test::StoreTest {
 protected:
  void SetUp() override {
    StoreTest::SetUp();
    if (database_ == nullptr) return;
    server::Handlers peers, own;
    graph_database_ = Must(store::Database::Open(location(), "graph"));
    graph_service_.emplace(Must(graph::GraphStore::Open(*graph_database_))).Mount(peers);
    peers.Add(&miner_, &RecordingMiner::Exchange);
    peers_.emplace(peers);
    const auto jobs = Must(jobs::JobStore::Open(*database_, "reasoning_evaluator"));
    workshop_.reset(new Workshop{
        snapshot::Follower(peers_->Connect()),
        peers_->Connect(),
        jobs,
        {Must(model_registry::Registry::Open(*database_, "reasoning_evaluator")), rules::RuleModel::Load},

        Must(Rulings::Open(*database_))});
    service_.emplace(*workshop_).Mount(own);
    server_.emplace(own);
    graph::v1::ImportTableResponse imported;
    Must(peers_->Connect().Upload(Proto<graph::v1::ImportTableRequest>("graph: 'g'"),
                                  test::TableOf(Plant(held_out_)), imported));
  }

  absl::StatusOr<jobs::JobRun> Start(const std::string& fields) {
    v1::MineRulesResponse response;
    RETURN_IF_ERROR(
        server_->Connect().Upload(Proto<v1::MineRulesRequest>("graph: 'g' " + fields), Table(), response));
    return Claim();
  }
  jobs::JobRun Claim() {
    return Must(
        jobs::JobRun::Open(workshop_->jobs, *Must(workshop_->jobs.Claim(absl::Now(), absl::Hours(1)))));
  }
  absl::Status Work(jobs::JobRun run) { return RuleJobRunners(*workshop_).at(run.job().kind())(run); }

  template <typename Request, typename Response>
  absl::StatusOr<Response> Ask(const std::string& fields) {
    return test::Ask<Request, Response>(server_->Connect(), "graph: 'g' " + fields);
  }
  v1::ListRulesResponse List(const std::string& fields) {
    return Must(Ask<v1::ListRulesRequest, v1::ListRulesResponse>(fields));
  }
  absl::Status Set(std::string_view text, std::string_view state) {
    return Ask<v1::SetRuleRequest, v1::SetRuleResponse>(
               absl::StrCat("text: '", text, "' state: RULE_STATE_", state))
        .status();
  }
  v1::RulePrediction Predict(const std::string& query) {
    return Must(Ask<v1::PredictByRulesRequest, v1::PredictByRulesResponse>("queries { " + query + " }"))
        .predictions(0);
  }

  test::Rows held_out_;
  RecordingMiner miner_;
  std::unique_ptr<store::Database> graph_database_;
  std::optional<graph::GraphService> graph_service_;
  std::optional<test::TestServer> peers_;
  std::unique_ptr<Workshop> workshop_;
  std::optional<RuleService> service_;
  std::optional<test::TestServer> server_;
};

TEST_P(Evaluator, FindsThePlantedRulesAndProvesNewFactsWithoutNamingAnEntityToTheMiner) {
  miner_.refusals = 1;
  Must(Work(Must(Start(""))));
  EXPECT_EQ(miner_.exchanges, 3);
  EXPECT_THAT(miner_.traffic, HasSubstr("occurs in"));
  EXPECT_THAT(miner_.traffic, Not(HasSubstr("zq")));

  const v1::Rule chain =
      List("relation: 'Remedy' kind: RULE_KIND_CHAIN examples: 2 min_confidence: 0.5 words: 'cause'")
          .rules(0);
  EXPECT_EQ(chain.support(), 110);
  EXPECT_EQ(chain.examples_size(), 2);
  const v1::Rule named = List("relation: 'occurs in' words: 'CAMERA'").rules(0);
  EXPECT_EQ(named.text(), "occurs in(X, \"zq mould\") <- found by(X, \"zq camera\")");
  EXPECT_NEAR(named.confidence(), 60.0 / (65 + 5), 1e-6);

  const v1::RulePrediction prediction = Predict("head: 'zq defect 3' relation: 'remedy'");
  const v1::Proof& proof = prediction.answers(0).proofs(0);
  EXPECT_EQ(prediction.answers(0).entity().name(), "zq remedy 3");
  EXPECT_EQ(proof.rule(), kPlanted);
  EXPECT_EQ(proof.facts(0).head().name(), "zq cause 3");
  EXPECT_EQ(prediction.answers_size(), 10);
  EXPECT_EQ(Predict("relation: 'remedy' tail: 'zq remedy 4'").answers(0).proofs(0).conclusion().head().name(),
            "zq defect 4");
  EXPECT_THAT(Predict("head: 'zq defect 3' tail: 'zq mould'").error(), HasSubstr("links predict"));

  // The last triple's entities are unknown, so no rule reaches them, and it still counts.
  held_out_.push_back({"new", "remedy", "newer"});
  v1::EvaluateRulesResponse started;
  Must(server_->Connect().Upload(Proto<v1::EvaluateRulesRequest>("graph: 'g'"), test::TableOf(held_out_),
                                 started));
  Must(Work(Claim()));
  link_prediction::v1::Evaluation evaluation;
  Must(workshop_->jobs.Get(started.job().name())).result().UnpackTo(&evaluation);
  EXPECT_EQ(evaluation.rows(0).queries(), 22);
  EXPECT_NEAR(evaluation.rows(0).hits_at_1(), 20.0 / 22, 1e-9);
}

TEST_P(Evaluator, KeepsOwnAndSwitchedOffRulesThroughMiningAgain) {
  Must(Work(Must(Start("rounds: 0"))));
  EXPECT_EQ(miner_.exchanges, 0);
  Must(Set("remedy(P, Q) <- remedy(C, Q), causes(C, P)", "OFF"));
  Must(Set("found by(X, Y) <- causes(X, A), found by(A, Y)", "OWN"));
  EXPECT_THAT(Set("likes(X, Y) <- causes(X, Y)", "OWN"), FailsWith(StatusCode::kNotFound, "likes"));
  Must(Work(Must(Start("rounds: 0 seed: 1"))));
  const v1::ListRulesResponse off = List("state: RULE_STATE_OFF");
  ASSERT_EQ(off.total(), 1);
  EXPECT_EQ(off.rules(0).text(), kPlanted);
  EXPECT_EQ(off.rules(0).author(), "admin");
  EXPECT_THAT(Predict("head: 'zq defect 3' relation: 'remedy'").DebugString(), Not(HasSubstr(kPlanted)));
  EXPECT_NEAR(Predict("head: 'zq cause 3' relation: 'found by'").answers(0).proofs(0).confidence(), 0.9,
              1e-4);
  Must(Set(kPlanted, "MINED"));
  EXPECT_EQ(Predict("head: 'zq defect 3' relation: 'remedy'").answers(0).proofs(0).rule(), kPlanted);
}

TEST_P(Evaluator, ImportsRulesAndRefusesATextByItsLine) {
  EXPECT_THAT(Start("rules_text: '# mine\\r\\nremedy(X, Y) <-'"),
              FailsWith(StatusCode::kInvalidArgument, "line 2: expected a relation"));
  Must(Work(Must(Start(absl::StrCat("rules_text: '", kPlanted, " # mined\\rlikes(X, Y) <- causes(X, Y)'")))));
  EXPECT_EQ(List("").total(), 1);
  EXPECT_EQ(List("").rules(0).support(), 110);
  EXPECT_THAT(Must(workshop_->models.registry().Get("g", 0)).card().notes(),
              testing::Contains(HasSubstr("left out 1 rule, such as that of line 2")));
}

TEST_P(Evaluator, GoesOnFromItsLastRoundAndRefusesAMinersNonsense) {
  miner_.failure = absl::PermissionDeniedError("no");
  const jobs::JobRun run = Must(Start("rounds: 2"));
  EXPECT_THAT(Work(run), FailsWith(StatusCode::kFailedPrecondition, "the miner refuses: no"));
  const links::LinkData data =
      Must(links::ReadTrainingInput(*Must(workshop_->graphs.Get("g")), Table())).data;
  EXPECT_EQ(Must(LoadRound(run.checkpoints(), data)).rounds.size(), 1);
  miner_.failure = absl::OkStatus();
  miner_.answer = Proto<ExchangeRulesResponse>("rules { head: 0 body: 99 }");
  EXPECT_THAT(Work(run), FailsWith(StatusCode::kInternal, "does not fit the graph"));
  miner_.answer.Clear();
  Must(Work(run));

  EXPECT_TRUE(Must(LoadRound(run.checkpoints(), data)).rounds.empty());
}

ON_BOTH_STORES(Evaluator);

}  // namespace
}  // namespace tundish::reasoning_evaluator
