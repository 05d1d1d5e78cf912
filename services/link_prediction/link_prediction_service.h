#pragma once

#include "common/model_registry/live_models.h"
#include "common/server/server.h"
#include "common/snapshot/follower.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::link_prediction {

// tundish.link_prediction.v1.LinkPredictionService.
class LinkPredictionService {
 public:
  explicit LinkPredictionService(snapshot::Follower& graphs) : graphs_(graphs) {}

  void Mount(server::Handlers& handlers);

 private:
  absl::Status FindRootCauses(const Call&, const v1::FindRootCausesRequest& request,
                              v1::FindRootCausesResponse& response);

  snapshot::Follower& graphs_;
};

}  // namespace tundish::link_prediction
