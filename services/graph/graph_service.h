#pragma once

#include "common/server/server.h"
#include "services/graph/graphs.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::graph {

// tundish.graph.v1.GraphService. Its writes are in graph_service.cc and its reads in graph_service_reads.cc.
class GraphService {
 public:
  explicit GraphService(GraphStore store) : graphs_(store) {}

  void Mount(server::Handlers& handlers);

  Graphs& graphs() { return graphs_; }

 private:
  absl::Status ImportTable(const Call& call, const v1::ImportTableRequest& request, const Table& table,
                           v1::ImportTableResponse& response);
  absl::Status UndoRevision(const Call& call, const v1::UndoRevisionRequest& request,
                            v1::UndoRevisionResponse& response);
  absl::Status DeleteGraph(const Call& call, const v1::DeleteGraphRequest& request,
                           v1::DeleteGraphResponse& response);
  absl::Status EditFacts(const Call& call, const v1::EditFactsRequest& request,
                         v1::EditFactsResponse& response);
  absl::Status UpdateEntity(const Call& call, const v1::UpdateEntityRequest& request,
                            v1::UpdateEntityResponse& response);
  absl::Status SetRelationRole(const Call& call, const v1::SetRelationRoleRequest& request,
                               v1::SetRelationRoleResponse& response);

  absl::Status ListGraphs(const Call&, const v1::ListGraphsRequest& request,
                          v1::ListGraphsResponse& response);
  absl::Status GetGraph(const Call&, const v1::GetGraphRequest& request, v1::GetGraphResponse& response);
  absl::Status SearchEntities(const Call&, const v1::SearchEntitiesRequest& request,
                              v1::SearchEntitiesResponse& response);
  absl::Status ListNeighbours(const Call&, const v1::ListNeighboursRequest& request,
                              v1::ListNeighboursResponse& response);
  absl::Status FindPaths(const Call&, const v1::FindPathsRequest& request, v1::FindPathsResponse& response);
  absl::Status ListRevisions(const Call&, const v1::ListRevisionsRequest& request,
                             v1::ListRevisionsResponse& response);
  absl::Status ExportTable(const Call&, const v1::ExportTableRequest& request, server::Send send);
  absl::Status DownloadChanges(const Call&, const v1::DownloadChangesRequest& request, server::Send send);

  Graphs graphs_;
};

}  // namespace tundish::graph
