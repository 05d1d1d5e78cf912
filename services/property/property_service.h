#pragma once

#include "common/datasets/dataset_service.h"
#include "services/property/specifications.h"

namespace tundish::property {

// tundish.property.v1.PropertyService, with the job, model and dataset services beside it.
class PropertyService {
 public:
  PropertyService(datasets::Stores& stores, SpecificationStore& specifications);

  void Mount(server::Handlers& handlers);

 private:
  absl::Status InspectTable(const Call&, const v1::InspectTableRequest& request, const Table& table,
                            v1::InspectTableResponse& response);
  absl::Status TrainModel(const Call& call, const v1::TrainPropertyModelRequest& request, const Table& table,
                          v1::TrainPropertyModelResponse& response);
  absl::Status Predict(const Call& call, const v1::PredictPropertiesRequest& request,
                       v1::PredictPropertiesResponse& response);
  absl::Status DesignCoil(const Call& call, const v1::DesignCoilRequest& request,
                          v1::DesignCoilResponse& response);
  absl::Status ComputeMetallurgy(const Call&, const v1::ComputeMetallurgyRequest& request,
                                 v1::ComputeMetallurgyResponse& response);
  absl::Status ImportSpecifications(const Call& call, const v1::ImportSpecificationsRequest& request,
                                    const Table& table, v1::ImportSpecificationsResponse& response);
  absl::Status GetSpecifications(const Call&, const v1::GetSpecificationsRequest& request,
                                 v1::GetSpecificationsResponse& response);
  absl::Status GetLiveReport(const Call&, const v1::GetLiveReportRequest& request,
                             v1::GetLiveReportResponse& response);

  datasets::Stores& stores_;
  SpecificationStore& specifications_;
  datasets::DatasetService datasets_;
};

}  // namespace tundish::property
