#include "common/server/handlers_of.h"
#include "common/snapshot/name_search.h"
#include "services/graph/services.h"
#include "services/link_prediction/inferred_causes.h"
#include "services/link_prediction/link_jobs.h"
#include "services/link_prediction/link_model.h"
#include "services/link_prediction/link_prediction_service.h"
#include "services/reasoning_evaluator/rule_service.h"
#include "tests/services/link_prediction/examples.h"
#include "tests/support/test_server.h"
#include "tundish/graph/v1/graph_service.pb.h"
#include "tundish/graph/v1/review.pb.h"

namespace tundish::link_prediction {
namespace {

using absl::StatusCode;
using server::HandlersOf;
using test::FailsWith;
using test::Must;
using test::Proto;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// The service, graph and the evaluator over gRPC, with a graph "g". Jobs run in the test's own thread, when
// it says so.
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
    const client::Client evaluator = evaluator_server_.Connect("reader");
    Must(LinkJobRunners(graphs_, evaluator, models_).at(run.job().kind())(run));
    Result result;
    EXPECT_TRUE(Must(jobs_.Get(*job)).result().UnpackTo(&result));
    return result;
  }

  TemporaryFolder folder_ = Must(TemporaryFolder::Make());
  std::unique_ptr<store::Database> graph_database_ = Must(store::Database::Open(folder_.path(), "graph"));
  std::unique_ptr<graph::Services> graph_services_ = Must(graph::Services::Open(*graph_database_));
  std::optional<test::TestServer> graph_server_{HandlersOf(*graph_services_)};
  int revision_ = 0;

  std::unique_ptr<store::Database> rule_database_ =
      Must(store::Database::Open(folder_.path(), "reasoning_evaluator"));
  reasoning_evaluator::Workshop workshop_{
      snapshot::Follower(graph_server_->Connect()),
      graph_server_->Connect(),
      Must(jobs::JobStore::Open(*rule_database_, "reasoning_evaluator")),
      {Must(model_registry::Registry::Open(*rule_database_, "reasoning_evaluator")), rules::RuleModel::Load},
      Must(reasoning_evaluator::Rulings::Open(*rule_database_))};
  reasoning_evaluator::RuleService evaluator_{workshop_};
  test::TestServer evaluator_server_{HandlersOf(evaluator_)};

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
  EXPECT_THAT(Train("device: 'tpu'"), FailsWith(StatusCode::kInvalidArgument, "\"cuda\""));
  EXPECT_THAT(Train("time_budget_seconds: -1"),
              FailsWith(StatusCode::kInvalidArgument, "time_budget_seconds"));
  EXPECT_THAT(Train("", {{"a", "b", "c"}}), FailsWith(StatusCode::kInvalidArgument, "\"upsets\""));
}

TEST_F(LinkService, InfersTheMissingCauseAndNeverOneThatIsHopelessOrCannotBeACause) {
  Import(PatternedPlant());
  const common::v1::ModelCard card = Finish(Train()).card();
  v1::LinkModelCard details;
  ASSERT_TRUE(card.details().UnpackTo(&details));
  // The members are scored on the facts of the headline.
  EXPECT_EQ(details.members().rbegin()->mrr(), card.scores(0).value());
  const auto answer = Must(Causes("defect: 'roller marks' max_inferred: 1000"));
  EXPECT_EQ(answer.model_version(), 1);
  EXPECT_THAT(CausesWith(v1::BASIS_RECORDED, answer), ElementsAre("dirty roller", "loose roller"));
  const v1::Cause& first = answer.causes(2);
  EXPECT_EQ(first.rank(), 3);
  EXPECT_EQ(first.entity().name(), "worn roller");
  EXPECT_EQ(first.chains(0).steps(0).basis(), v1::BASIS_INFERRED);
  EXPECT_EQ(first.chains(0).steps(0).relation(), "causes");
  EXPECT_EQ(first.remedies(0).action().name(), "replace roller");
  EXPECT_GT(first.score(), 0.5);
  EXPECT_THAT(first.chains(0).steps(0).reasons(0).text(), HasSubstr("Here \"worn roller\" causes"));
  EXPECT_EQ(answer.inferred_chains(0).probability(), first.score());
  EXPECT_GE(answer.causes().rbegin()->score(), 0.001);
  EXPECT_GE(answer.inferred_chains().rbegin()->probability(), 0.001);

  // Before that cut: the 18 faults and 18 defects, without this one and its two recorded causes.
  const snapshot::SnapshotPtr graph = Must(graphs_.Get("g"));
  const auto predictor = Must(
      Predictor::Make(std::static_pointer_cast<const LinkModel>(Must(models_.Get("g")).servable), graph, {}));
  const auto candidates =
      Must(InferCauses(*predictor, Must(snapshot::Resolve(*graph, "roller marks")), 1000));
  EXPECT_LT(candidates.back().probability, 0.001);
  std::vector<std::string> inferred;
  inferred.reserve(candidates.size());
  for (const InferredCause& cause : candidates) inferred.emplace_back(graph->Name(cause.entity));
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

TEST_F(LinkService, RanksAChainWhoseInferredStepLiesBehindARecordedOne) {
  Import(PatternedPlant());
  Finish(Train());
  Edit(R"(add { head: "roller marks" relation: "causes" tail: "downgrading" })");
  const auto answer = Must(Causes("defect: 'downgrading' max_inferred: 20"));
  const auto behind = std::ranges::find_if(answer.inferred_chains(), [](const v1::Chain& chain) {
    return chain.steps(0).basis() == v1::BASIS_RECORDED;
  });
  ASSERT_NE(behind, answer.inferred_chains().end());
  EXPECT_EQ(behind->steps(0).cause().name(), "roller marks");
  EXPECT_EQ(behind->steps(1).cause().name(), "worn roller");
  EXPECT_EQ(behind->probability(), behind->steps(1).probability());
  EXPECT_TRUE(std::ranges::is_sorted(answer.inferred_chains(), std::greater(), &v1::Chain::probability));
}

TEST_F(LinkService, AnswersFreeWordsFromLikeLabelsAndANewEntityFromItsNeighbours) {
  Import(PatternedPlant());
  Finish(Train());
  const auto answer = Must(Causes("defect: 'deep marks from a nozzle'"));
  EXPECT_TRUE(answer.unknown_defect());
  EXPECT_THAT(answer.causes(0).entity().name(), HasSubstr(" nozzle"));
  EXPECT_THAT(answer.notes(0), HasSubstr("like names"));
  EXPECT_THAT(Causes("defect: 'qqq zzz'"), FailsWith(StatusCode::kNotFound, "nothing called"));
  const auto row = Must(Predict("queries { relation: 'causes' tail: 'stirrer pitting' }")).predictions(0);
  EXPECT_THAT(row.candidates(0).name(), HasSubstr(" stirrer"));
  EXPECT_THAT(row.note(), HasSubstr("\"stirrer pitting\""));

  Edit(
      R"(add { head: "worn torch" relation: "causes" tail: "X17" } add { head: "loose torch" relation: "causes" tail: "X17" })");
  EXPECT_THAT(NamesOf(Must(Predict("top: 1 queries { relation: 'causes' tail: 'X17' }")).predictions(0)),
              ElementsAre("dirty torch"));
}

TEST_F(LinkService, SuggestsTheMissingFactUntilItIsRejected) {
  Import(PatternedPlant());
  Finish(Train());
  const auto suggest = [&] {
    const auto started = test::Ask<v1::SuggestLinksRequest, v1::SuggestLinksResponse>(
        server_.Connect("editor"), "graph: 'g' relation: 'Causes' top: 3");
    return Finish<v1::Suggestions>(Must(started).job().name());
  };
  const v1::Suggestions found = suggest();
  ASSERT_EQ(found.suggestions_size(), 3);
  const v1::Suggestion& first = found.suggestions(0);
  EXPECT_EQ(first.fact().head().name() + " > " + first.fact().tail().name(), "worn roller > roller marks");
  EXPECT_FALSE(first.reasons().empty());

  const client::Client graph = graph_server_->Connect();
  Must(test::Ask<graph::v1::ProposeFactsRequest, graph::v1::ProposeFactsResponse>(
      graph,
      "graph: 'g' facts { origin: ORIGIN_LINK_PREDICTION triple { head: 'worn roller' relation: 'causes' "
      "tail: 'roller marks' } }"));
  revision_ = Must(test::Ask<graph::v1::DecideReviewItemsRequest, graph::v1::DecideReviewItemsResponse>(
                       graph, "graph: 'g' decisions { id: 1 state: REVIEW_STATE_REJECTED }"))
                  .revision();
  const v1::Suggestion next = suggest().suggestions(0);
  EXPECT_NE(next.fact().head().name() + " > " + next.fact().tail().name(), "worn roller > roller marks");
  EXPECT_THAT(CausesWith(v1::BASIS_INFERRED, Must(Causes("defect: 'roller marks'"))),
              Not(Contains("worn roller")));
}

TEST_F(LinkService, FindsWrongFactsFromBeforeAndAfterTraining) {
  NamedTriples facts = PatternedPlant();
  facts.push_back({"ladle cracks", "causes", "dirty torch"});
  Import(facts);
  Finish(Train());
  Edit(R"(add { head: "replace nozzle" relation: "causes" tail: "loose stopper" })");
  const auto score = [&](const std::string& fields) {
    return Must(Ask<v1::ScoreTriplesRequest, v1::ScoreTriplesResponse>(fields));
  };
  std::vector<std::string> causal;
  const auto doubtful = score("top: 1000");
  for (const v1::ScoredTriple& scored : doubtful.triples()) {
    EXPECT_TRUE(scored.held_out());
    if (scored.fact().relation() == "causes" && causal.size() < 2)
      causal.push_back(scored.fact().head().name());
  }
  EXPECT_THAT(causal, testing::UnorderedElementsAre("ladle cracks", "replace nozzle"));

  const auto given = score(R"(triples { head: "worn roller" relation: "causes" tail: "roller marks" }
                              triples { head: "worn roller" relation: "causes" tail: "torch marks" }
                              triples { head: "worn roller" relation: "causes" })");
  EXPECT_GT(given.triples(0).plausibility(), 5 * given.triples(1).plausibility());
  EXPECT_THAT(given.triples(2).error(), HasSubstr("a tail"));
}

TEST_F(LinkService, CopiesTheLiveRulesIntoItsVersion) {
  Import(PatternedPlant());
  EXPECT_THAT(Finish(Train("time_budget_seconds: 1")).card().settings().at("rules"),
              HasSubstr("no live rules"));
  reasoning_evaluator::v1::MineRulesResponse started;
  Must(evaluator_server_.Connect().Upload(
      Proto<reasoning_evaluator::v1::MineRulesRequest>(
          "graph: 'g' rules_text: 'causes(X, Y) <- causes(X, A), causes(B, A), causes(B, Y)'"),
      Table(), started));
  jobs::JobRun run =
      Must(jobs::JobRun::Open(workshop_.jobs, *Must(workshop_.jobs.Claim(absl::Now(), absl::Hours(1)))));
  Must(reasoning_evaluator::RuleJobRunners(workshop_).at(run.job().kind())(run));

  const common::v1::ModelVersion version = Finish(Train());
  EXPECT_EQ(version.card().settings().at("rules"), "version 1 of the graph's rules");
  const rules::RuleSet copied = Must(models_.Load("g", version.version())).As<LinkModel>().members.rules;
  EXPECT_THAT(copied.entity_rules, IsEmpty());
  size_t chains = 0;
  for (const rules::StepRules& step : copied.steps) chains += step.chains.size();
  // One for heads and one for tails.
  EXPECT_EQ(chains, 2);
}

TEST_F(LinkService, InfersNothingFromTheModelOfADroppedGraphOfTheSameName) {
  Import(PatternedPlant());
  Finish(Train("method: 'kgtbrn'"));
  Must(test::Ask<graph::v1::DeleteGraphRequest, graph::v1::DeleteGraphResponse>(graph_server_->Connect(),
                                                                                "graph: 'g'"));
  Import(PatternedPlant());
  graphs_.Poll();
  EXPECT_THAT(Must(Causes("defect: 'roller marks'")).notes(), ElementsAre(HasSubstr("was dropped")));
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
  EXPECT_EQ(rows["unseen entities"].queries(), 2);
  EXPECT_EQ(evaluation.skipped_rows(0).source_row(), 3);
}

}  // namespace
}  // namespace tundish::link_prediction
