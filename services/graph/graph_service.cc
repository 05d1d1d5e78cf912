#include "services/graph/graph_service.h"

#include "common/base/status.h"
#include "services/graph/edits.h"
#include "services/graph/import_report.h"
#include "services/graph/importer.h"
#include "services/graph/mappings/mapping_service.h"

namespace tundish::graph {

using snapshot::Snapshot;

void GraphService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &GraphService::ImportTable);
  handlers.Add(this, &GraphService::UndoRevision);
  handlers.Add(this, &GraphService::DeleteGraph);
  handlers.Add(this, &GraphService::EditFacts);
  handlers.Add(this, &GraphService::UpdateEntity);
  handlers.Add(this, &GraphService::SetRelationRole);
  handlers.Add(this, &GraphService::ListGraphs);
  handlers.Add(this, &GraphService::GetGraph);
  handlers.Add(this, &GraphService::SearchEntities);
  handlers.Add(this, &GraphService::ListNeighbours);
  handlers.Add(this, &GraphService::FindPaths);
  handlers.Add(this, &GraphService::ListRevisions);
  handlers.Add(this, &GraphService::ExportTable);
  handlers.Add(this, &GraphService::DownloadChanges);
}

absl::Status GraphService::ImportTable(const Call& call, const v1::ImportTableRequest& request,
                                       const Table& table, v1::ImportTableResponse& response) {
  const auto draft = [&](Draft& next) -> absl::Status {
    ASSIGN_OR_RETURN(const v1::ImportTableRequest whole, WithMapping(graphs_.store().database(), request));
    return DraftImport(table, whole, next, response);
  };
  const auto report = [&](const Snapshot& before, const Snapshot& after) {
    response.set_revision((request.validate_only() ? before : after).revision());
    CompleteReport(before, after, response);
  };
  return graphs_.Apply(
      call, request.graph(),
      {.draft = draft, .report = report, .may_create = true, .dry_run = request.validate_only()}, response);
}

absl::Status GraphService::UndoRevision(const Call& call, const v1::UndoRevisionRequest& request,
                                        v1::UndoRevisionResponse& response) {
  const auto draft = [&](Draft& next) { return DraftUndo(request.revision(), next); };
  const auto report = [&](const Snapshot& before, const Snapshot& after) {
    response.set_revision(after.revision());
    response.set_removed_facts(std::max(0, before.fact_count() - after.fact_count()));
  };
  return graphs_.Apply(call, request.graph(), {draft, report}, response);
}

absl::Status GraphService::DeleteGraph(const Call& call, const v1::DeleteGraphRequest& request,
                                       v1::DeleteGraphResponse& response) {
  return graphs_.Delete(call, request.graph(), *response.mutable_graph(), response);
}

absl::Status GraphService::EditFacts(const Call& call, const v1::EditFactsRequest& request,
                                     v1::EditFactsResponse& response) {
  const auto draft = [&](Draft& next) { return DraftFactEdits(request, next); };
  return graphs_.Apply(call, request.graph(),
                       {.draft = draft, .report = ReportRevision(response), .may_create = true}, response);
}

absl::Status GraphService::UpdateEntity(const Call& call, const v1::UpdateEntityRequest& request,
                                        v1::UpdateEntityResponse& response) {
  const auto draft = [&](Draft& next) { return DraftEntityUpdate(request.entity(), next); };
  return graphs_.Apply(call, request.graph(), {draft, ReportRevision(response)}, response);
}

absl::Status GraphService::SetRelationRole(const Call& call, const v1::SetRelationRoleRequest& request,
                                           v1::SetRelationRoleResponse& response) {
  const auto draft = [&](Draft& next) { return DraftRoleChange(request.relation(), request.role(), next); };
  return graphs_.Apply(call, request.graph(), {draft, ReportRevision(response)}, response);
}

}  // namespace tundish::graph
