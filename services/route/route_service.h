#pragma once

#include "common/datasets/dataset_service.h"
#include "tundish/route/v1/route.pb.h"

namespace tundish::route {

// tundish.route.v1.RouteService, with the job, model and dataset services beside it.
class RouteService {
 public:
  explicit RouteService(datasets::Stores& stores);

  void Mount(server::Handlers& handlers);

 private:
  absl::Status InspectHistory(const Call&, const v1::InspectHistoryRequest& request, const Table& table,
                              v1::InspectHistoryResponse& response);
  absl::Status TrainModel(const Call& call, const v1::TrainRouteModelRequest& request, const Table& table,
                          v1::TrainRouteModelResponse& response);
  absl::Status RecommendRoutes(const Call& call, const v1::RecommendRoutesRequest& request,
                               v1::RecommendRoutesResponse& response);
  absl::Status GetReport(const Call&, const v1::GetRouteReportRequest& request,
                         v1::GetRouteReportResponse& response);

  datasets::Stores& stores_;
  datasets::DatasetService datasets_;
};

}  // namespace tundish::route
