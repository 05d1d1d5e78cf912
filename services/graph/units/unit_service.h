#pragma once

#include "common/server/server.h"
#include "common/store/database.h"
#include "tundish/graph/v1/units.pb.h"

namespace tundish::graph {

// Holds nothing but its way to the store, so any number of replicas give the same answers.
class UnitService {
 public:
  // Creates the units' tables.
  static absl::StatusOr<UnitService> Open(store::Database& database);

  void Mount(server::Handlers& handlers);

 private:
  explicit UnitService(store::Database& database) : database_(database) {}

  absl::Status Record(const Call& call, const v1::RecordUnitsRequest& request,
                      v1::RecordUnitsResponse& response);
  absl::Status Import(const Call& call, const v1::ImportUnitsRequest& request, const Table& table,
                      v1::ImportUnitsResponse& response);
  absl::Status Delete(const Call& call, const v1::DeleteUnitsRequest& request,
                      v1::DeleteUnitsResponse& response);
  absl::Status Get(const Call& call, const v1::GetUnitRequest& request, v1::GetUnitResponse& response);
  absl::Status List(const Call& call, const v1::ListUnitsRequest& request, v1::ListUnitsResponse& response);
  absl::Status Trace(const Call& call, const v1::TraceUnitsRequest& request,
                     v1::TraceUnitsResponse& response);
  absl::Status Count(const Call& call, const v1::CountUnitsRequest& request,
                     v1::CountUnitsResponse& response);
  absl::Status Associate(const Call& call, const v1::FindAssociationsRequest& request,
                         v1::FindAssociationsResponse& response);

  store::Database& database_;
};

}  // namespace tundish::graph
