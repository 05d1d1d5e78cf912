#pragma once

#include "common/server/server.h"
#include "services/graph/graphs.h"
#include "tundish/graph/v1/review.pb.h"

namespace tundish::graph {

// tundish.graph.v1.ReviewService. The store must have had MigrateQueues.
class ReviewService {
 public:
  explicit ReviewService(Graphs& graphs);

  void Mount(server::Handlers& handlers);

 private:
  absl::Status ProposeFacts(const Call& call, const v1::ProposeFactsRequest& request,
                            v1::ProposeFactsResponse& response);
  absl::Status CountReviewItems(const Call&, const v1::CountReviewItemsRequest& request,
                                v1::CountReviewItemsResponse& response);
  absl::Status ListReviewItems(const Call&, const v1::ListReviewItemsRequest& request,
                               v1::ListReviewItemsResponse& response);
  absl::Status DecideReviewItems(const Call& call, const v1::DecideReviewItemsRequest& request,
                                 v1::DecideReviewItemsResponse& response);

  Graphs& graphs_;
};

}  // namespace tundish::graph
