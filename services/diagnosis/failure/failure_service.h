#pragma once

#include "common/datasets/stores.h"
#include "common/server/server.h"
#include "tundish/diagnosis/v1/failure.pb.h"

namespace tundish::diagnosis::failure {

// tundish.diagnosis.v1.FailureService.
class FailureService {
 public:
  static absl::StatusOr<FailureService> Open(store::Database& database, datasets::Stores& stores);

  void Mount(server::Handlers& handlers);

 private:
  FailureService(store::Database& database, datasets::Stores& stores)
      : database_(database), stores_(stores) {}

  absl::Status InspectHistories(const Call&, const v1::InspectHistoriesRequest& request, const Table& table,
                                v1::InspectHistoriesResponse& response);
  absl::Status TrainModel(const Call& call, const v1::TrainFailureModelRequest& request, const Table& table,
                          v1::TrainFailureModelResponse& response);
  absl::Status Predict(const Call& call, const v1::PredictFailuresRequest& request, const Table& table,
                       v1::PredictFailuresResponse& response);
  absl::Status ReportReadings(const Call& call, const v1::ReportReadingsRequest& request,
                              v1::ReportReadingsResponse& response);
  absl::Status RecordRepair(const Call& call, const v1::RecordRepairRequest& request,
                            v1::RecordRepairResponse& response);
  absl::Status ForgetMachine(const Call& call, const v1::ForgetMachineRequest& request,
                             v1::ForgetMachineResponse& response);
  absl::Status ListMachines(const Call&, const v1::ListMachinesRequest& request,
                            v1::ListMachinesResponse& response);
  absl::Status GetMachineTrend(const Call&, const v1::GetMachineTrendRequest& request,
                               v1::GetMachineTrendResponse& response);

  store::Database& database_;
  datasets::Stores& stores_;
};

}  // namespace tundish::diagnosis::failure
