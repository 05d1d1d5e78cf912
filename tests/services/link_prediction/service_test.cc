#include "services/graph/graph_service.h"
#include "services/link_prediction/link_jobs.h"
#include "services/link_prediction/link_model.h"
#include "services/link_prediction/link_prediction_service.h"
#include "tests/services/link_prediction/examples.h"
#include "tests/support/test_server.h"

namespace tundish::link_prediction {
namespace {

using absl::StatusCode;
using test::FailsWith;
using test::Must;
using test::Proto;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

template <typename Service>
server::Handlers HandlersOf(Service& service) {
  server::Handlers handlers;
  service.Mount(handlers);
  return handlers;
}

// Both services over gRPC, with a graph "g". Jobs run in the test's own thread, when it says so.
class LinkService : public testing::Test {
 protected:
  void Import(const NamedTriples& facts) {
    NamedTriples rows = {{"head", "relation", "tail"}};
    rows.insert(rows.end(), facts.begin(), facts.end());
    graph::v1::ImportTableResponse report;
    Must(graph_server_->Connect().Upload(Proto<graph::v1::ImportTableRequest>("graph: 'g'"),
                                         TableOfTriples(rows), report));
    revision_ = report.revision();
  }

  void Edit(const std::string& edits) {
    revision_ = Must(test::Ask<graph::v1::EditFactsRequest, graph::v1::EditFactsResponse>(
                         graph_server_->Connect(), "graph: 'g' " + edits))
                    .revision();
  }

  template <typename Request, typename Response>
  absl::StatusOr<Response> Ask(const std::string& fields) {
    return test::Ask<Request, Response>(server_.Connect("reader"),
                                        absl::StrCat("graph: 'g' min_revision: ", revision_, " ", fields));
  }
  absl::StatusOr<v1::FindRootCausesResponse> Causes(const std::string& fields) {
    return Ask<v1::FindRootCausesRequest, v1::FindRootCausesResponse>(fields);
  }
  absl::StatusOr<v1::PredictLinksResponse> Predict(const std::string& fields) {
    return Ask<v1::PredictLinksRequest, v1::PredictLinksResponse>(fields);
  }

  template <typename Request, typename Response>
  absl::StatusOr<std::string> Submit(const std::string& fields, const NamedTriples& file) {
    Response response;
    RETURN_IF_ERROR(server_.Connect("editor").Upload(Proto<Request>("graph: 'g' " + fields),
                                                     TableOfTriples(file), response));
    return response.job().name();
  }
  absl::StatusOr<std::string> Train(const std::string& fields = "", const NamedTriples& valid = {}) {
    return Submit<v1::TrainLinkModelRequest, v1::TrainLinkModelResponse>(fields, valid);
  }
  absl::StatusOr<std::string> Evaluate(const NamedTriples& test, const std::string& fields = "") {
    return Submit<v1::EvaluateLinkModelRequest, v1::EvaluateLinkModelResponse>(fields, test);
  }

  template <typename Result = common::v1::ModelVersion>
  Result Finish(const absl::StatusOr<std::string>& job) {
    Must(job.status());
    jobs::JobRun run = Must(jobs::JobRun::Open(jobs_, *Must(jobs_.Claim(absl::Now(), absl::Hours(1)))));
    Must(LinkJobRunners(graphs_, models_).at(run.job().kind())(run));
    Result result;
    EXPECT_TRUE(Must(jobs_.Get(*job)).result().UnpackTo(&result));
    return result;
  }

  TemporaryFolder folder_ = Must(TemporaryFolder::Make());
  std::unique_ptr<store::Database> graph_database_ = Must(store::Database::Open(folder_.path(), "graph"));
  graph::GraphService graph_service_{Must(graph::GraphStore::Open(*graph_database_))};
  std::optional<test::TestServer> graph_server_{HandlersOf(graph_service_)};
  int revision_ = 0;

  std::unique_ptr<store::Database> database_ = Must(store::Database::Open(folder_.path(), "link_prediction"));
  jobs::JobStore jobs_ = Must(jobs::JobStore::Open(*database_, "link_prediction"));
  snapshot::Follower graphs_{graph_server_->Connect("reader")};
  model_registry::LiveModels models_{Must(model_registry::Registry::Open(*database_, "link_prediction")),
                                     LoadLinkModel};
  LinkPredictionService service_{graphs_, models_, jobs_};
  test::TestServer server_{HandlersOf(service_)};
};

std::vector<std::string> CausesWith(v1::Basis basis, const v1::FindRootCausesResponse& answer) {
  std::vector<std::string> names;
  for (const v1::Cause& cause : answer.causes()) {
    if (cause.basis() == basis) names.push_back(cause.entity().name());
  }
  return names;
}

std::vector<std::string> NamesOf(const v1::LinkPrediction& prediction) {
  std::vector<std::string> names;
  for (const v1::Candidate& candidate : prediction.candidates()) names.push_back(candidate.name());
  return names;
}

TEST_F(LinkService, AnswersWithChainsSourcesAndRemediesBeforeAnyTrainingAndWhileGraphIsDown) {
  Import({{"bulging", "causes", "centre segregation"},
          {"centre segregation", "caused by", "bulging"},
          {"high superheat", "causes", "centre segregation"},
          {"worn roll", "causes", "bulging"},
          {"centre segregation", "causes", "high superheat"},
          {"worn roll", "remedy", "replace the roll"},
          {"bulging", "remedy", "cool harder"},
          {"centre segregation", "remedy", "soft reduction"},
          {"centre segregation", "looks like", "dark line"}});
  ASSERT_OK(Causes("defect: 'bulging'"));
  graph_server_.reset();
  const auto answer = Must(Causes("defect: 'Center segregation'"));
  ASSERT_THAT(CausesWith(v1::BASIS_RECORDED, answer), ElementsAre("bulging", "high superheat"));
  const v1::Cause& first = answer.causes(0);
  EXPECT_EQ(first.source_count(), 2);
  EXPECT_EQ(first.chains(0).end(), v1::CHAIN_END_ROOT);
  EXPECT_EQ(first.chains(0).steps(1).cause().name(), "worn roll");
  EXPECT_EQ(first.chains(0).steps(1).sources(0).row(), 5);
  ASSERT_EQ(first.remedies_size(), 2);
  EXPECT_EQ(first.remedies(0).action().name(), "cool harder");
  EXPECT_EQ(first.remedies(1).cures().name(), "worn roll");
  EXPECT_EQ(answer.causes(1).chains(0).end(), v1::CHAIN_END_CYCLE);
  EXPECT_EQ(answer.remedies(0).action().name(), "soft reduction");
  EXPECT_EQ(answer.descriptions(0).tail().name(), "dark line");
  EXPECT_EQ(answer.upstream_count(), 3);
  EXPECT_THAT(answer.notes(),
              ElementsAre(HasSubstr("taken to mean \"centre segregation\""), HasSubstr("no live model")));
  EXPECT_THAT(Must(Causes("defect: 'BULGING' max_inferred: 0")).notes(), IsEmpty());
}

TEST_F(LinkService, SaysWhatIsWrongWithAQuestion) {
  Import({{"mould", "upsets", "surface crack"}, {"mould", "upsets", "depression"}});
  EXPECT_THAT(Must(Causes("defect: 'depression'")).notes(),
              ElementsAre(HasSubstr("tundish graph role GRAPH RELATION ROLE")));
  EXPECT_THAT(Causes("defect: 'crack'"), FailsWith(StatusCode::kNotFound, "\"surface crack\""));
  EXPECT_THAT(Causes("defect: 'mould' max_hops: 9"), FailsWith(StatusCode::kInvalidArgument, "max_hops"));
  EXPECT_THAT(Causes("defect: 'mould' max_inferred: -1"),
              FailsWith(StatusCode::kInvalidArgument, "max_inferred"));
  EXPECT_THAT(Predict(""), FailsWith(StatusCode::kInvalidArgument, "queries or a table"));
  EXPECT_THAT(Predict("queries { head: 'mould' relation: 'upsets' }"),
              FailsWith(StatusCode::kFailedPrecondition, "links train"));
  EXPECT_THAT(Evaluate({{"a", "upsets", "b"}}), FailsWith(StatusCode::kFailedPrecondition, "links train"));
  EXPECT_THAT(Train("method: 'magic'"), FailsWith(StatusCode::kInvalidArgument, "\"kgtbrn\""));
  EXPECT_THAT(Train("", {{"a", "b", "c"}}), FailsWith(StatusCode::kInvalidArgument, "\"upsets\""));
}

TEST_F(LinkService, InfersTheMissingCauseAndNeverOneThatCannotBeACause) {
  Import(PatternedPlant());
  Finish(Train());
  const auto answer = Must(Causes("defect: 'roller marks' max_inferred: 1000"));
  EXPECT_EQ(answer.model_version(), 1);
  EXPECT_THAT(CausesWith(v1::BASIS_RECORDED, answer), ElementsAre("dirty roller", "loose roller"));
  const v1::Cause& first = answer.causes(2);
  EXPECT_EQ(first.rank(), 3);
  EXPECT_EQ(first.entity().name(), "worn roller");
  EXPECT_EQ(first.chains(0).steps(0).basis(), v1::BASIS_INFERRED);
  EXPECT_EQ(first.chains(0).steps(0).relation(), "causes");
  EXPECT_GT(first.score(), answer.causes(3).score());
  EXPECT_EQ(first.remedies(0).action().name(), "replace roller");
  // The 18 faults and 18 defects, without this one and its two recorded causes.
  const std::vector<std::string> inferred = CausesWith(v1::BASIS_INFERRED, answer);
  EXPECT_EQ(inferred.size(), 33);
  EXPECT_THAT(inferred, Not(Contains(testing::AnyOf("roller marks", "loose roller", HasSubstr("replace"),
                                                    HasSubstr("dents")))));
  EXPECT_THAT(Must(Causes("defect: 'replace roller'")).notes(), ElementsAre(HasSubstr("is a remedy")));
}

TEST_F(LinkService, PredictsHeadsTailsAndRelationsAndGivesABadRowItsOwnError) {
  Import(PatternedPlant());
  Finish(Train());
  const auto response = Must(Predict(R"(top: 1
      queries { head: "worn roller" tail: "roller marks" }
      queries { head: "no such thing" relation: "causes" }
      queries { head: "Worn Roller" relation: "causes" tail: "?" }
      queries { head: "worn roller" }
      queries { relation: "causes" tail: "roller marks" }
      queries { head: "worn roller" relation: "eats" })"));
  const auto& rows = response.predictions();
  ASSERT_EQ(rows.size(), 6);
  EXPECT_THAT(NamesOf(rows[0]), ElementsAre("causes"));
  EXPECT_THAT(rows[1].error(), HasSubstr("nothing called"));
  EXPECT_THAT(NamesOf(rows[2]), ElementsAre("roller marks"));
  EXPECT_EQ(rows[2].query().head(), "worn roller");
  EXPECT_THAT(rows[3].error(), HasSubstr("exactly one"));
  EXPECT_THAT(NamesOf(rows[4]), ElementsAre("worn roller"));
  EXPECT_EQ(rows[4].row(), 5);
  EXPECT_THAT(rows[5].error(), HasSubstr("\"causes\""));
}

TEST_F(LinkService, TrainsOnTheRevisionOfTheCallAndGoesOnWhenTheGraphHasChanged) {
  Import(PatternedPlant());
  const auto job =
      Train("", {{"worn nozzle", "causes", "nozzle scars"}, {"bent torch", "causes", "torch marks"}});
  Edit(R"(add { head: "worn roller" relation: "causes" tail: "roller marks" }
          add { head: "ladle pits" relation: "found on" tail: "slab" }
          remove { head: "worn torch" relation: "remedy" tail: "replace torch" })");
  const common::v1::ModelCard card = Finish(job).card();
  EXPECT_EQ(card.graph_revision(), 1);
  ASSERT_EQ(card.settings().at("labels"), "used");

  const auto response = Must(Predict(R"(top: 1000
      queries { head: "worn roller" relation: "causes" }
      queries { head: "ladle pits" relation: "found on" })"));
  EXPECT_EQ(response.graph_revision(), 2);
  const std::vector<std::string> names = NamesOf(response.predictions(0));
  EXPECT_THAT(names, Contains("ladle pits"));
  EXPECT_THAT(names,
              Not(Contains(testing::AnyOf("roller marks", "replace torch", "nozzle scars", "worn roller"))));
  EXPECT_THAT(response.predictions(1).error(), HasSubstr("train again"));
  EXPECT_THAT(CausesWith(v1::BASIS_INFERRED, Must(Causes("defect: 'ladle pits' max_inferred: 1"))),
              ElementsAre(HasSubstr(" ladle")));
}

TEST_F(LinkService, EvaluatesOnUnseenEntitiesTooAndRefusesTriplesThatWereTrainedOn) {
  const NamedTriples facts = PatternedPlant();
  Import(facts);
  const std::string job = Must(Train("request_id: 'once' no_promote: true"));
  EXPECT_EQ(Must(Train("request_id: 'once' no_promote: true")), job);
  EXPECT_FALSE(Finish(job).live());
  // Also those that were held out at first.
  EXPECT_THAT(Evaluate(facts, "version: 1"),
              FailsWith(StatusCode::kInvalidArgument, "trained on 65 of the 65 triples"));

  const auto evaluation = Finish<v1::Evaluation>(
      Evaluate({{"worn roller", "causes", "roller marks"}, {"zzz", "causes", "qqq"}, {"zzz", "causes", ""}},
               "version: 1"));
  std::map<std::string, v1::RankingScores> rows;
  for (const v1::RankingScores& row : evaluation.rows()) rows[row.subset()] = row;
  EXPECT_EQ(evaluation.rows(0).subset(), "overall");
  EXPECT_EQ(rows["overall"].queries(), 4);
  EXPECT_EQ(rows["seen entities"].mrr(), 1);
  // Nothing is known of them, so the 49 entities besides the given one all tie.
  EXPECT_DOUBLE_EQ(rows["unseen entities"].mrr(), 1.0 / 25);
  EXPECT_EQ(evaluation.skipped_rows(0).source_row(), 3);
}

}  // namespace
}  // namespace tundish::link_prediction
