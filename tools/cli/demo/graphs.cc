// The demo's graphs, which are model-written.
#include "common/base/embed.h"
#include "tools/cli/demo/demo.h"
#include "tools/simulator/mes.h"
#include "tundish/diagnosis/v1/diagnosis.pb.h"
#include "tundish/graph/v1/documents.pb.h"
#include "tundish/graph/v1/mappings.pb.h"
#include "tundish/graph/v1/ontology.pb.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"
#include "tundish/reasoning_evaluator/v1/reasoning_evaluator.pb.h"

EMBED(tundish_casting_facts, TUNDISH_DEMO_DIR "/casting.csv");
EMBED(tundish_casting_entities, TUNDISH_DEMO_DIR "/casting-entities.csv");
EMBED(tundish_motor_facts, TUNDISH_DEMO_DIR "/mill-motor.csv");
EMBED(tundish_motor_entities, TUNDISH_DEMO_DIR "/mill-motor-entities.csv");
EMBED(tundish_caster_facts, TUNDISH_DEMO_DIR "/units/slab-caster.csv");
EMBED(tundish_caster_entities, TUNDISH_DEMO_DIR "/units/slab-caster-entities.csv");
EMBED(tundish_assets, TUNDISH_DEMO_DIR "/maintenance-assets.csv");
EMBED(tundish_fmea, TUNDISH_DEMO_DIR "/maintenance-fmea.csv");
EMBED(tundish_orders, TUNDISH_DEMO_DIR "/maintenance-orders.csv");
EMBED(tundish_report, TUNDISH_DEMO_DIR "/maintenance-report.txt");
EMBED(tundish_assets_mapping, TUNDISH_DEMO_DIR "/../mappings/asset-register.json");
EMBED(tundish_fmea_mapping, TUNDISH_DEMO_DIR "/../mappings/fmea.json");
EMBED(tundish_orders_mapping, TUNDISH_DEMO_DIR "/../mappings/work-orders.json");

namespace tundish::cli {
namespace {

// Returns the rows read.
absl::StatusOr<int> Import(const Context& context, std::string_view graph, std::string_view file,
                           std::string_view bytes, std::string_view mapping = "") {
  ASSIGN_OR_RETURN(const client::Client service, context.Connect("graph"));
  ASSIGN_OR_RETURN(const Table table, table_readers::ReadTable(file, bytes));
  graph::v1::ImportTableRequest request;
  request.set_graph(graph);
  request.set_mapping(mapping);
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

// Whoever has given the graph an ontology keeps it.
absl::Status GiveOntology(const Context& context, std::string_view graph, std::string_view stock) {
  graph::v1::GetOntologyRequest asking;
  asking.set_graph(graph);
  graph::v1::GetOntologyResponse present;
  RETURN_IF_ERROR(context.Call("graph", asking, present));
  if (present.ontology().ByteSizeLong() > 0) return absl::OkStatus();
  graph::v1::SetOntologyRequest request;
  request.set_graph(graph);
  request.set_stock(stock);
  graph::v1::SetOntologyResponse response;
  return context.Call("graph", request, response);
}

absl::Status LoadMaintenance(const Context& context) {
  constexpr std::string_view kGraph = "maintenance", kFirstFile = "assets-model-written.csv";
  RETURN_IF_ERROR(CheckGraphIsOurs(context, kGraph, kFirstFile));
  for (const auto& [file, bytes, mapping, json] :
       {std::tuple(kFirstFile, EMBEDDED(tundish_assets), "demo-asset-register",
                   EMBEDDED(tundish_assets_mapping)),
        {"fmea-model-written.csv", EMBEDDED(tundish_fmea), "demo-fmea", EMBEDDED(tundish_fmea_mapping)},
        {"orders-simulated.csv", EMBEDDED(tundish_orders), "demo-work-orders",
         EMBEDDED(tundish_orders_mapping)}}) {
    graph::v1::SaveMappingRequest request;
    request.mutable_mapping()->set_name(mapping);
    request.set_json(json);
    graph::v1::SaveMappingResponse response;
    RETURN_IF_ERROR(context.Call("graph", request, response));
    RETURN_IF_ERROR(Import(context, kGraph, file, bytes, mapping).status());
  }
  RETURN_IF_ERROR(GiveOntology(context, kGraph, "equipment-faults"));
  graph::v1::AddDocumentRequest request;
  request.set_graph(kGraph);
  request.set_name("report-model-written.txt");
  request.set_text(EMBEDDED(tundish_report));
  graph::v1::AddDocumentResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  Tell(
      "The demo graph \"maintenance\" has a model-written FMEA sheet and simulated work orders, and findings "
      "from a report wait for review. Ask it \"which faults does descaling pump 1 have most?\".");
  return absl::OkStatus();
}

// Returns the number of facts.
absl::StatusOr<int> ImportGraph(const Context& context, std::string_view graph, std::string_view facts,
                                std::string_view entities) {
  const std::string facts_file = absl::StrCat(graph, "-model-written.csv");
  RETURN_IF_ERROR(CheckGraphIsOurs(context, graph, facts_file));
  ASSIGN_OR_RETURN(const int count, Import(context, graph, facts_file, facts));
  RETURN_IF_ERROR(Import(context, graph, absl::StrCat(graph, "-entities.csv"), entities).status());
  return count;
}

absl::Status LoadGraph(const Context& context, std::string_view graph, std::string_view ontology,
                       std::string_view facts, std::string_view entities) {
  ASSIGN_OR_RETURN(const int count, ImportGraph(context, graph, facts, entities));
  RETURN_IF_ERROR(GiveOntology(context, graph, ontology));
  Tell(absl::StrCat("The demo graph ", Quoted(graph), " has ", count,
                    " facts. They are model-written, and no engineer has reviewed them."));
  return absl::OkStatus();
}

absl::Status LoadCasting(const Context& context) {
  constexpr std::string_view kGraph = "casting";
  RETURN_IF_ERROR(LoadGraph(context, kGraph, "casting-defects", EMBEDDED(tundish_casting_facts),
                            EMBEDDED(tundish_casting_entities)));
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
  RETURN_IF_ERROR(LoadGraph(context, kGraph, "equipment-faults", EMBEDDED(tundish_motor_facts),
                            EMBEDDED(tundish_motor_entities)));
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

absl::Status LoadCasterGraph(const Context& context) {
  return ImportGraph(context, simulator::kCasterGraph, EMBEDDED(tundish_caster_facts),
                     EMBEDDED(tundish_caster_entities))
      .status();
}

absl::Status LoadDemoGraphs(const Context& context) {
  RETURN_IF_ERROR(LoadMillMotor(context));
  RETURN_IF_ERROR(LoadMaintenance(context));
  return LoadCasting(context);
}

}  // namespace tundish::cli
