#pragma once

#include "common/datasets/dataset_service.h"
#include "common/snapshot/follower.h"
#include "tundish/diagnosis/v1/diagnosis.pb.h"

namespace tundish::diagnosis {

// tundish.diagnosis.v1.DiagnosisService, with the job, model and dataset services beside it.
class DiagnosisService {
 public:
  DiagnosisService(datasets::Stores& stores, snapshot::Follower& graphs);

  void Mount(server::Handlers& handlers);

 private:
  // Null without a graph in the settings, which get its revision.
  absl::StatusOr<snapshot::SnapshotPtr> GraphOf(v1::DiagnosisSettings& settings) const;
  // These leave the job's settings in `spec`.
  absl::StatusOr<datasets::stored::TrainingJob> TrainingAgain(v1::TrainDiagnosisModelRequest& spec) const;
  absl::StatusOr<datasets::stored::TrainingJob> TrainingAnew(const Table& table, const datasets::Frame& frame,
                                                             v1::TrainDiagnosisModelRequest& spec) const;

  absl::Status InspectCases(const Call&, const v1::InspectCasesRequest& request, const Table& table,
                            v1::InspectCasesResponse& response);
  absl::Status TrainModel(const Call& call, const v1::TrainDiagnosisModelRequest& request, const Table& table,
                          v1::TrainDiagnosisModelResponse& response);
  absl::Status GetCatalogue(const Call&, const v1::GetCatalogueRequest& request,
                            v1::GetCatalogueResponse& response);
  absl::Status Diagnose(const Call& call, const v1::DiagnoseRequest& request, v1::DiagnoseResponse& response);

  datasets::Stores& stores_;
  snapshot::Follower& graphs_;
  datasets::DatasetService datasets_;
};

}  // namespace tundish::diagnosis
