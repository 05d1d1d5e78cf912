#include "common/model_registry/model_service.h"

#include "common/base/status.h"

namespace tundish::model_registry {

namespace v1 = common::v1;

void ModelService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &ModelService::List);
  handlers.Add(this, &ModelService::Get);
  handlers.Add(this, &ModelService::Promote);
  handlers.Add(this, &ModelService::Delete);
  handlers.AddGauge(std::bind_front(&ModelService::Measure, this));
}

void ModelService::Measure(server::Metrics& metrics) const {
  constexpr size_t kMostModels = 100;
  const std::vector<std::string> names = models_.registry().LiveNames().value_or(std::vector<std::string>());
  for (const std::string& model : names | std::views::take(kMostModels)) {
    if (const absl::StatusOr<LivePointer> live = models_.registry().Live(model); live.ok())
      metrics.SetGauge("tundish_model_version", "The version that is live.", {{"model", model}},
                       live->version);
  }
}

absl::Status ModelService::Delete(const Call& call, const v1::DeleteModelVersionRequest& request,
                                  v1::DeleteModelVersionResponse& response) {
  return models_.registry().Delete(call, request.model(), request.version(), response);
}

absl::Status ModelService::List(const Call&, const v1::ListModelVersionsRequest& request,
                                v1::ListModelVersionsResponse& response) {
  return models_.registry().List(request, response);
}

absl::Status ModelService::Get(const Call&, const v1::GetModelVersionRequest& request,
                               v1::GetModelVersionResponse& response) {
  ASSIGN_OR_RETURN(*response.mutable_version(), models_.registry().Get(request.model(), request.version()));
  return absl::OkStatus();
}

absl::Status ModelService::Promote(const Call& call, const v1::PromoteModelVersionRequest& request,
                                   v1::PromoteModelVersionResponse& response) {
  if (request.version() < 1)
    return InvalidArgument("version is ", request.version(), "; versions count from 1");
  RETURN_IF_ERROR(models_.Load(request.model(), request.version()).status());
  return models_.registry().Promote(call, request.model(), request.version(), response);
}

}  // namespace tundish::model_registry
