#include "services/graph/ontology/ontology_service.h"

#include "common/base/embed.h"
#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/schema.h"
#include "services/graph/json.h"
#include "services/graph/ontology/checks.h"
#include "services/graph/ontology/proposal.h"
#include "services/graph/ontology/validation.h"

EMBED(tundish_casting_ontology, TUNDISH_ONTOLOGIES_DIR "/casting-defects.json");
EMBED(tundish_equipment_ontology, TUNDISH_ONTOLOGIES_DIR "/equipment-faults.json");
EMBED(tundish_genealogy_ontology, TUNDISH_ONTOLOGIES_DIR "/material-genealogy.json");

namespace tundish::graph {
namespace {

using snapshot::Snapshot;
using snapshot::SnapshotPtr;

std::map<std::string, std::string_view> Stock() {
  return {{"casting-defects", EMBEDDED(tundish_casting_ontology)},
          {"equipment-faults", EMBEDDED(tundish_equipment_ontology)},
          {"material-genealogy", EMBEDDED(tundish_genealogy_ontology)}};
}

absl::StatusOr<v1::Ontology> Given(const v1::SetOntologyRequest& request) {
  if (std::ranges::count(
          std::array{request.has_ontology(), !request.stock().empty(), !request.json().empty()}, true) != 1)
    return InvalidArgument("give one of ontology, stock and json");
  v1::Ontology ontology = request.ontology();
  if (!request.json().empty()) RETURN_IF_ERROR(ParseWrittenJson(request.json(), ontology));
  if (!request.stock().empty()) {
    std::vector<std::string> names;
    for (const auto& [name, json] : Stock()) names.push_back(name);
    if (!Stock().contains(request.stock())) return NoSuch("stock ontology", request.stock(), names);
    RETURN_IF_ERROR(ParseWrittenJson(Stock().at(request.stock()), ontology));
  }
  RETURN_IF_ERROR(ValidateOntology(ontology));
  return ontology;
}

absl::Status DraftOntology(const v1::Ontology& ontology, Draft& draft) {
  const Snapshot& graph = draft.base();
  if (graph.revision() > 0 && graph.schema().ontology().SerializeAsString() == ontology.SerializeAsString())
    return absl::OkStatus();
  *draft.change().mutable_ontology() = ontology;
  draft.change().mutable_revision()->set_summary(
      absl::StrCat("set an ontology of ", Counted(ontology.types_size(), "type"), " and ",
                   Counted(ontology.relations_size(), "relation")));
  // The ontology is the later word on a role that was chosen before.
  const snapshot::Schema schema(ontology);
  for (RelationId id = 0; id < graph.relations().size(); ++id) {
    const auto defined = schema.FindRelation(Squeezed(graph.relations()[id].name));
    const v1::RelationRole role =
        defined ? ontology.relations(*defined).role() : v1::RELATION_ROLE_UNSPECIFIED;
    if (role != v1::RELATION_ROLE_UNSPECIFIED && role != graph.relations()[id].role)
      RETURN_IF_ERROR(draft.SetRole(id, role));
  }
  return absl::OkStatus();
}

}  // namespace

void OntologyService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &OntologyService::GetOntology);
  handlers.Add(this, &OntologyService::SetOntology);
  handlers.Add(this, &OntologyService::ProposeOntology);
  handlers.Add(this, &OntologyService::ListStockOntologies);
  handlers.Add(this, &OntologyService::CheckGraph);
}

absl::Status OntologyService::GetOntology(const Call&, const v1::GetOntologyRequest& request,
                                          v1::GetOntologyResponse& response) {
  ASSIGN_OR_RETURN(const SnapshotPtr graph, graphs_.Current(request.graph()));
  *response.mutable_ontology() = graph->schema().ontology();
  response.set_revision(graph->revision());
  return absl::OkStatus();
}

absl::Status OntologyService::SetOntology(const Call& call, const v1::SetOntologyRequest& request,
                                          v1::SetOntologyResponse& response) {
  ASSIGN_OR_RETURN(const v1::Ontology ontology, Given(request));
  const auto draft = [&](Draft& next) { return DraftOntology(ontology, next); };
  const auto report = [&](const Snapshot&, const Snapshot& after) {
    response.set_revision(after.revision());
    response.set_violations(CountViolations(after));
  };
  return graphs_.Apply(call, request.graph(), {.draft = draft, .report = report, .may_create = true},
                       response);
}

absl::Status OntologyService::ProposeOntology(const Call&, const v1::ProposeOntologyRequest& request,
                                              v1::ProposeOntologyResponse& response) {
  ASSIGN_OR_RETURN(const SnapshotPtr graph, graphs_.Current(request.graph()));
  *response.mutable_ontology() = graph::ProposeOntology(*graph);
  response.set_revision(graph->revision());
  return absl::OkStatus();
}

absl::Status OntologyService::ListStockOntologies(const Call&, const v1::ListStockOntologiesRequest&,
                                                  v1::ListStockOntologiesResponse& response) {
  for (const auto& [name, json] : Stock())
    RETURN_IF_ERROR(ParseWrittenJson(json, (*response.mutable_ontologies())[name]));
  return absl::OkStatus();
}

absl::Status OntologyService::CheckGraph(const Call& call, const v1::CheckGraphRequest& request,
                                         v1::CheckGraphResponse& response) {
  ASSIGN_OR_RETURN(const int limit, BoundedCount("limit", request.limit(), 100, kMaxAnswers));
  if (!v1::IssueKind_IsValid(request.kind()))
    return InvalidArgument("kind ", request.kind(), " is not known");
  ASSIGN_OR_RETURN(const SnapshotPtr graph, graphs_.Current(request.graph()));
  Issues issues(*graph, request.kind(), limit);
  CheckAgainstOntology(*graph, issues);
  RETURN_IF_ERROR(call.CheckWanted());
  CheckKnowledge(Meanings(*graph), issues);
  std::move(issues).MoveTo(response);
  response.set_has_ontology(!graph->schema().empty());
  response.set_revision(graph->revision());
  return absl::OkStatus();
}

}  // namespace tundish::graph
