#pragma once

#include "common/server/server.h"
#include "common/store/database.h"
#include "tundish/graph/v1/mappings.pb.h"

namespace tundish::graph {

absl::Status MigrateMappings(store::Database& database);

// The request, with the links, rules and roles of the mapping that it names.
absl::StatusOr<v1::ImportTableRequest> WithMapping(store::Database& database, v1::ImportTableRequest request);

// tundish.graph.v1.MappingService.
class MappingService {
 public:
  explicit MappingService(store::Database& database) : database_(database) {}

  void Mount(server::Handlers& handlers);

 private:
  absl::Status SaveMapping(const Call& call, const v1::SaveMappingRequest& request,
                           v1::SaveMappingResponse& response);
  absl::Status ListMappings(const Call&, const v1::ListMappingsRequest& request,
                            v1::ListMappingsResponse& response);
  absl::Status DeleteMapping(const Call& call, const v1::DeleteMappingRequest& request,
                             v1::DeleteMappingResponse& response);

  store::Database& database_;
};

}  // namespace tundish::graph
