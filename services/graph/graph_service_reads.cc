#include "common/base/limits.h"
#include "common/base/paging.h"
#include "common/base/status.h"
#include "common/snapshot/messages.h"
#include "common/snapshot/name_search.h"
#include "common/snapshot/paths.h"
#include "common/table/table_stream.h"
#include "services/graph/exporter.h"
#include "services/graph/graph_service.h"

namespace tundish::graph {

using snapshot::Edge;
using snapshot::SnapshotPtr;

absl::Status GraphService::ListGraphs(const Call&, const v1::ListGraphsRequest& request,
                                      v1::ListGraphsResponse& response) {
  ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  ASSIGN_OR_RETURN(const std::vector<v1::Graph> all, graphs_.store().List());
  for (int64_t i = page.position; i < page.End(all.size()); ++i) *response.add_graphs() = all[i];
  response.set_next_page_token(page.NextToken(all.size()));
  return absl::OkStatus();
}

absl::Status GraphService::GetGraph(const Call&, const v1::GetGraphRequest& request,
                                    v1::GetGraphResponse& response) {
  ASSIGN_OR_RETURN(const SnapshotPtr graph, graphs_.Current(request.graph()));
  v1::Graph& out = *response.mutable_graph();
  out.set_name(graph->graph());
  out.set_revision(graph->revision());
  out.set_revision_uid(graph->revision_uid());
  out.set_entity_count(graph->entity_count());
  out.set_fact_count(graph->fact_count());
  for (const snapshot::Relation& relation : graph->relations()) {
    if (relation.fact_count == 0) continue;
    v1::Relation& listed = *out.add_relations();
    listed.set_name(relation.name);
    listed.set_role(relation.role);
    listed.set_fact_count(relation.fact_count);
  }
  return absl::OkStatus();
}

absl::Status GraphService::SearchEntities(const Call&, const v1::SearchEntitiesRequest& request,
                                          v1::SearchEntitiesResponse& response) {
  ASSIGN_OR_RETURN(const int limit, BoundedCount("limit", request.limit(), 10, kMaxAnswers));
  ASSIGN_OR_RETURN(const SnapshotPtr graph, graphs_.Current(request.graph()));
  ASSIGN_OR_RETURN(const auto matches, snapshot::Search(*graph, request.query(), limit));
  for (const snapshot::Match& match : matches) {
    v1::EntityMatch& out = *response.add_matches();
    Fill(*graph, match.entity, *out.mutable_entity());
    out.set_matched_text(match.text);
    out.set_score(match.score);
    out.set_fact_count(graph->FactCount(match.entity));
  }
  response.set_revision(graph->revision());
  return absl::OkStatus();
}

absl::Status GraphService::ListNeighbours(const Call&, const v1::ListNeighboursRequest& request,
                                          v1::ListNeighboursResponse& response) {
  ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  ASSIGN_OR_RETURN(const SnapshotPtr graph, graphs_.Current(request.graph()));
  ASSIGN_OR_RETURN(const EntityId entity, snapshot::Resolve(*graph, request.entity()));
  std::span<const Edge> outgoing = graph->Outgoing(entity);
  std::span<const Edge> incoming = graph->Incoming(entity);
  if (!request.relation().empty()) {
    ASSIGN_OR_RETURN(const RelationId relation, snapshot::ResolveRelation(*graph, request.relation()));
    outgoing = std::ranges::equal_range(outgoing, relation, {}, &Edge::relation);
    incoming = std::ranges::equal_range(incoming, relation, {}, &Edge::relation);
  }
  const int64_t total = outgoing.size() + incoming.size();
  for (int64_t i = page.position; i < page.End(total); ++i) {
    const bool is_head = i < outgoing.size();
    Fill(*graph, entity, is_head ? outgoing[i] : incoming[i - outgoing.size()], is_head,
         *response.add_facts());
  }
  Fill(*graph, entity, *response.mutable_entity());
  response.set_total_size(total);
  response.set_next_page_token(page.NextToken(total));
  response.set_revision(graph->revision());
  return absl::OkStatus();
}

absl::Status GraphService::FindPaths(const Call&, const v1::FindPathsRequest& request,
                                     v1::FindPathsResponse& response) {
  ASSIGN_OR_RETURN(const int max_hops, BoundedCount("max_hops", request.max_hops(), kMaxHops, kMaxHops));
  ASSIGN_OR_RETURN(const int limit, BoundedCount("limit", request.limit(), 10, kMaxAnswers));
  ASSIGN_OR_RETURN(const SnapshotPtr graph, graphs_.Current(request.graph()));
  ASSIGN_OR_RETURN(const EntityId start, snapshot::Resolve(*graph, request.start()));
  ASSIGN_OR_RETURN(const EntityId end, snapshot::Resolve(*graph, request.end()));
  for (const std::vector<snapshot::Hop>& hops :
       snapshot::ShortestPaths(*graph, start, end, max_hops, limit)) {
    v1::Path& path = *response.add_paths();
    EntityId entity = start;
    Fill(*graph, entity, *path.add_entities());
    for (const snapshot::Hop& hop : hops) {
      Fill(*graph, entity, *hop.edge, hop.forward, *path.add_facts());
      entity = hop.edge->other;
      Fill(*graph, entity, *path.add_entities());
    }
  }
  response.set_revision(graph->revision());
  return absl::OkStatus();
}

absl::Status GraphService::ListRevisions(const Call&, const v1::ListRevisionsRequest& request,
                                         v1::ListRevisionsResponse& response) {
  ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  ASSIGN_OR_RETURN(const SnapshotPtr graph, graphs_.Current(request.graph()));
  int number = std::min<int64_t>(graph->revision(), page.KeyBound() - 1);
  for (; number > 0 && response.revisions_size() < page.size; --number) {
    (*response.add_revisions() = graph->RevisionAt(number)).set_undone_by(graph->UndoneBy(number));
  }
  if (number > 0) response.set_next_page_token(absl::StrCat(number + 1));
  return absl::OkStatus();
}

absl::Status GraphService::ExportTable(const Call&, const v1::ExportTableRequest& request,
                                       server::Send send) {
  ASSIGN_OR_RETURN(const SnapshotPtr graph, graphs_.Current(request.graph()));
  ASSIGN_OR_RETURN(const Table table, Export(*graph, request.content()));
  v1::ExportTableResponse part;
  part.set_revision(graph->revision());
  SendTable(table, part, send);
  return absl::OkStatus();
}

absl::Status GraphService::DownloadChanges(const Call&, const v1::DownloadChangesRequest& request,
                                           server::Send send) {
  ASSIGN_OR_RETURN(const SnapshotPtr graph, graphs_.Current(request.graph()));
  const int since = request.since_revision();
  const int until = request.until_revision() == 0 ? graph->revision() : request.until_revision();
  if (std::max(since, until) > graph->revision() ||
      (since > 0 && !request.since_uid().empty() && request.since_uid() != graph->RevisionAt(since).uid())) {
    return FailedPrecondition("graph ", Quoted(graph->graph()), " is at revision ", graph->revision(),
                              " and does not have the revision that was named; download it from revision 0");
  }
  if (since < 0 || until < since) return InvalidArgument("since_revision must be from 0 to until_revision");
  return graphs_.store().ReadChanges(graph->graph(), since, until, [&](v1::GraphChange& change) {
    v1::DownloadChangesResponse part;
    *part.mutable_change() = std::move(change);
    return send(part) ? absl::OkStatus() : absl::CancelledError("the caller has gone");
  });
}

}  // namespace tundish::graph
