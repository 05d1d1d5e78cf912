#pragma once

#include "common/server/server.h"
#include "services/graph/graphs.h"
#include "tundish/graph/v1/fusion.pb.h"

namespace tundish::graph {

// tundish.graph.v1.FusionService. The store must have had MigrateQueues.
class FusionService {
 public:
  explicit FusionService(Graphs& graphs) : graphs_(graphs) {}

  void Mount(server::Handlers& handlers);

 private:
  absl::Status FindDuplicates(const Call& call, const v1::FindDuplicatesRequest& request,
                              v1::FindDuplicatesResponse& response);
  absl::Status MergeEntities(const Call& call, const v1::MergeEntitiesRequest& request,
                             v1::MergeEntitiesResponse& response);
  absl::Status UnmergeEntity(const Call& call, const v1::UnmergeEntityRequest& request,
                             v1::UnmergeEntityResponse& response);

  Graphs& graphs_;
};

}  // namespace tundish::graph
