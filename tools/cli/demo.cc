#include "common/base/embed.h"
#include "tools/cli/commands.h"
#include "tools/simulator/strip_mill.h"
#include "tundish/common/v1/datasets.pb.h"
#include "tundish/graph/v1/graph_service.pb.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"
#include "tundish/property/v1/property.pb.h"

EMBED(tundish_demo_facts, TUNDISH_DEMO_DIR "/casting.csv");
EMBED(tundish_demo_entities, TUNDISH_DEMO_DIR "/casting-entities.csv");

namespace tundish::cli {
namespace {

constexpr std::string_view kGraph = "casting";

absl::StatusOr<graph::v1::ImportTableResponse> Import(const client::Client& service, std::string_view name,
                                                      std::string_view bytes) {
  ASSIGN_OR_RETURN(const Table table, table_readers::ReadTable(name, bytes));
  graph::v1::ImportTableRequest request;
  request.set_graph(kGraph);
  graph::v1::ImportTableResponse report;
  RETURN_IF_ERROR(service.Upload(request, table, report));
  return report;
}

// Model-written facts must not mix with a plant's own.
absl::Status CheckGraphIsOurs(const Context& context, std::string_view first_file) {
  graph::v1::ListRevisionsRequest request;
  request.set_graph(kGraph);
  graph::v1::ListRevisionsResponse history;
  const absl::Status status = context.CallAllPages("graph", request, history);
  if (absl::IsNotFound(status)) return absl::OkStatus();
  RETURN_IF_ERROR(status);
  if (history.revisions().rbegin()->file() == first_file) return absl::OkStatus();
  return FailedPrecondition(
      "this stack has a graph \"casting\" that is not the demo's; give the demo another folder with --data");
}

absl::Status LoadCasting(const Context& context) {
  constexpr std::string_view kFactsFile = "casting-model-written.csv";
  RETURN_IF_ERROR(CheckGraphIsOurs(context, kFactsFile));
  ASSIGN_OR_RETURN(const client::Client graphs, context.Connect("graph"));
  ASSIGN_OR_RETURN(const auto facts, Import(graphs, kFactsFile, EMBEDDED(tundish_demo_facts)));
  RETURN_IF_ERROR(Import(graphs, "casting-entities.csv", EMBEDDED(tundish_demo_entities)).status());

  ASSIGN_OR_RETURN(const client::Client links, context.Connect("link_prediction"));
  link_prediction::v1::TrainLinkModelRequest request;
  request.set_graph(kGraph);
  // The same request again gets the same job.
  request.set_request_id("demo");
  link_prediction::v1::TrainLinkModelResponse response;
  RETURN_IF_ERROR(links.Upload(request, Table(), response));
  Tell(absl::StrCat("The demo graph \"casting\" has ", facts.rows_read(),
                    " facts. They are model-written, and no metallurgist has reviewed them."));
  Tell(absl::StrCat("Ask it about \"centre segregation\". Inferred causes come once ", response.job().name(),
                    " has trained a model."));
  return absl::OkStatus();
}

// Simulated coils must not replace a plant's own model.
absl::Status LoadStrip(const Context& context) {
  constexpr std::string_view kModel = "strip";
  constexpr int kCoils = 4000;
  ASSIGN_OR_RETURN(const Table coils, simulator::SimulateStrip(kCoils, 0));
  common::v1::ListDatasetsRequest listing;
  listing.set_model(kModel);
  common::v1::ListDatasetsResponse known;
  RETURN_IF_ERROR(context.CallAllPages("property", listing, known));
  if (!known.datasets().empty() && known.datasets().rbegin()->files(0) != coils.source()) {
    return FailedPrecondition(
        "this stack has a model \"strip\" that is not the demo's; give the demo another folder with --data");
  }

  ASSIGN_OR_RETURN(const client::Client service, context.Connect("property"));
  property::v1::TrainPropertyModelRequest request;
  request.set_model(kModel);
  for (const char* target : {"yield_mpa", "tensile_mpa", "elongation_pct"})
    request.mutable_settings()->add_targets(target);
  request.set_request_id("demo");
  property::v1::TrainPropertyModelResponse response;
  RETURN_IF_ERROR(service.Upload(request, coils, response));

  property::v1::ImportSpecificationsRequest limits;
  limits.set_model(kModel);
  limits.set_request_id("demo specifications");
  ASSIGN_OR_RETURN(const Table sheet, simulator::StripSpecifications());
  property::v1::ImportSpecificationsResponse imported;
  RETURN_IF_ERROR(service.Upload(limits, sheet, imported));
  Tell(absl::StrCat("The demo model \"strip\" learns from ", kCoils, " simulated coils, and answers once ",
                    response.job().name(), " has ended."));
  return absl::OkStatus();
}

}  // namespace

absl::Status LoadDemo(const Context& context) {
  RETURN_IF_ERROR(LoadCasting(context));
  return LoadStrip(context);
}

}  // namespace tundish::cli
