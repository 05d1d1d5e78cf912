#pragma once

#include "common/model_registry/live_models.h"
#include "common/server/server.h"

namespace tundish::model_registry {

// tundish.common.v1.ModelService.
class ModelService {
 public:
  explicit ModelService(LiveModels& models) : models_(models) {}

  void Mount(server::Handlers& handlers);

 private:
  absl::Status List(const Call&, const common::v1::ListModelVersionsRequest& request,
                    common::v1::ListModelVersionsResponse& response);
  absl::Status Get(const Call&, const common::v1::GetModelVersionRequest& request,
                   common::v1::GetModelVersionResponse& response);
  absl::Status Delete(const Call& call, const common::v1::DeleteModelVersionRequest& request,
                      common::v1::DeleteModelVersionResponse& response);
  void Measure(server::Metrics& metrics) const;
  absl::Status Promote(const Call& call, const common::v1::PromoteModelVersionRequest& request,
                       common::v1::PromoteModelVersionResponse& response);

  LiveModels& models_;
};

}  // namespace tundish::model_registry
