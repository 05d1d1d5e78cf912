#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "common/jobs/job_store.h"
#include "common/model_registry/live_models.h"
#include "common/server/server.h"
#include "common/snapshot/cause_chains.h"
#include "common/snapshot/follower.h"
#include "services/link_prediction/predictor.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::link_prediction {

// tundish.link_prediction.v1.LinkPredictionService.
class LinkPredictionService {
 public:
  // `models` loads with LoadLinkModel.
  LinkPredictionService(snapshot::Follower& graphs, model_registry::LiveModels& models, jobs::JobStore jobs)
      : graphs_(graphs), models_(models), jobs_(std::move(jobs)) {}

  void Mount(server::Handlers& handlers);

 private:
  absl::Status FindRootCauses(const Call&, const v1::FindRootCausesRequest& request,
                              v1::FindRootCausesResponse& response);
  absl::Status TrainLinkModel(const Call& call, const v1::TrainLinkModelRequest& request, const Table& valid,
                              v1::TrainLinkModelResponse& response);
  absl::Status PredictLinks(const Call& call, const v1::PredictLinksRequest& request,
                            v1::PredictLinksResponse& response);
  absl::Status SuggestLinks(const Call& call, const v1::SuggestLinksRequest& request,
                            v1::SuggestLinksResponse& response);
  absl::Status ScoreTriples(const Call& call, const v1::ScoreTriplesRequest& request,
                            v1::ScoreTriplesResponse& response);
  absl::Status EvaluateLinkModel(const Call& call, const v1::EvaluateLinkModelRequest& request,
                                 const Table& test, v1::EvaluateLinkModelResponse& response);

  // For a defect that the graph lacks. NOT_FOUND if no label is like it.
  absl::Status AnswerStranger(const snapshot::SnapshotPtr& graph, const std::string& words, int wanted,
                              const snapshot::ChainLimits& limits, v1::FindRootCausesResponse& response);

  // FAILED_PRECONDITION, with advice, if the graph has none.
  absl::StatusOr<model_registry::LiveModel> LiveModelOf(const std::string& graph);
  // Of the graph's live model, whose version it puts in the response.
  template <typename Response>
  absl::StatusOr<std::shared_ptr<const Predictor>> PredictorFor(const snapshot::SnapshotPtr& graph,
                                                                Response& response);

  snapshot::Follower& graphs_;
  model_registry::LiveModels& models_;
  const jobs::JobStore jobs_;
  std::mutex mutex_;
  // The one that each graph used last.
  absl::flat_hash_map<std::string, std::shared_ptr<const Predictor>> predictors_;
};

}  // namespace tundish::link_prediction
