// The demo's graphs, which are model-written.
#include "common/base/embed.h"
#include "tools/cli/commands.h"
#include "tundish/diagnosis/v1/diagnosis.pb.h"
#include "tundish/graph/v1/graph_service.pb.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"
#include "tundish/reasoning_evaluator/v1/reasoning_evaluator.pb.h"

EMBED(tundish_casting_facts, TUNDISH_DEMO_DIR "/casting.csv");
EMBED(tundish_casting_entities, TUNDISH_DEMO_DIR "/casting-entities.csv");
EMBED(tundish_motor_facts, TUNDISH_DEMO_DIR "/mill-motor.csv");
EMBED(tundish_motor_entities, TUNDISH_DEMO_DIR "/mill-motor-entities.csv");

namespace tundish::cli {
namespace {

// Returns the rows read.
absl::StatusOr<int> Import(const Context& context, std::string_view graph, std::string_view file,
                           std::string_view bytes) {
  ASSIGN_OR_RETURN(const client::Client service, context.Connect("graph"));
  ASSIGN_OR_RETURN(const Table table, table_readers::ReadTable(file, bytes));
  graph::v1::ImportTableRequest request;
  request.set_graph(graph);
  graph::v1::ImportTableResponse report;
  RETURN_IF_ERROR(service.Upload(request, table, report));
  return report.rows_read();
}

// Model-written facts must not mix with a plant's own.
absl::Status CheckGraphIsOurs(const Context& context, std::string_view graph, std::string_view first_file) {
  graph::v1::ListRevisionsRequest request;
  request.set_graph(graph);
  graph::v1::ListRevisionsResponse history;
  const absl::Status status = context.CallAllPages("graph", request, history);
  if (absl::IsNotFound(status)) return absl::OkStatus();
  RETURN_IF_ERROR(status);
  if (history.revisions().rbegin()->file() == first_file) return absl::OkStatus();
  return FailedPrecondition("this stack has a graph ", Quoted(graph),
                            " that is not the demo's; give the demo another folder with --data");
}

absl::Status LoadGraph(const Context& context, std::string_view graph, std::string_view facts,
                       std::string_view entities) {
  const std::string facts_file = absl::StrCat(graph, "-model-written.csv");
  RETURN_IF_ERROR(CheckGraphIsOurs(context, graph, facts_file));
  ASSIGN_OR_RETURN(const int count, Import(context, graph, facts_file, facts));
  RETURN_IF_ERROR(Import(context, graph, absl::StrCat(graph, "-entities.csv"), entities).status());
  Tell(absl::StrCat("The demo graph ", Quoted(graph), " has ", count,
                    " facts. They are model-written, and no engineer has reviewed them."));
  return absl::OkStatus();
}

absl::Status LoadCasting(const Context& context) {
  constexpr std::string_view kGraph = "casting";
  RETURN_IF_ERROR(
      LoadGraph(context, kGraph, EMBEDDED(tundish_casting_facts), EMBEDDED(tundish_casting_entities)));
  link_prediction::v1::TrainLinkModelRequest request;
  request.set_graph(kGraph);
  // The same request again gets the same job.
  request.set_request_id("demo");
  link_prediction::v1::TrainLinkModelResponse response;
  RETURN_IF_ERROR(context.Upload("link_prediction", request, "", response));
  Tell(absl::StrCat("Ask it about \"centre segregation\". Inferred causes come once ", response.job().name(),
                    " has trained a model."));

  reasoning_evaluator::v1::MineRulesRequest mining;
  mining.set_graph(kGraph);
  mining.set_request_id("demo");
  reasoning_evaluator::v1::MineRulesResponse started;
  RETURN_IF_ERROR(context.Upload("reasoning_evaluator", mining, "", started));
  Tell(absl::StrCat("Its rules come once ", started.job().name(), " has mined them."));
  return absl::OkStatus();
}

absl::Status LoadMillMotor(const Context& context) {
  constexpr std::string_view kGraph = "mill-motor";
  RETURN_IF_ERROR(
      LoadGraph(context, kGraph, EMBEDDED(tundish_motor_facts), EMBEDDED(tundish_motor_entities)));
  diagnosis::v1::GetCatalogueRequest asking;
  asking.set_model(kGraph);
  diagnosis::v1::GetCatalogueResponse known;
  // Whoever made a model of that name keeps it.
  if (const absl::Status status = context.Call("diagnosis", asking, known); !absl::IsNotFound(status))
    return status;
  diagnosis::v1::TrainDiagnosisModelRequest request;
  request.set_model(kGraph);
  request.mutable_settings()->set_graph(kGraph);
  diagnosis::v1::TrainDiagnosisModelResponse response;
  RETURN_IF_ERROR(context.Upload("diagnosis", request, "", response));
  RETURN_IF_ERROR(WaitForJob(context, response.job()).status());
  Tell("The demo model of that name diagnoses its faults. Tick \"high winding temperature\".");
  return absl::OkStatus();
}

}  // namespace

absl::Status LoadDemoGraphs(const Context& context) {
  RETURN_IF_ERROR(LoadMillMotor(context));
  return LoadCasting(context);
}

}  // namespace tundish::cli
