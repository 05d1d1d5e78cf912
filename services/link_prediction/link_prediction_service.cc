#include "services/link_prediction/link_prediction_service.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/links/evaluation.h"
#include "common/snapshot/name_search.h"
#include "common/store/requests.h"
#include "services/link_prediction/link_jobs.h"
#include "services/link_prediction/predictions.h"
#include "services/link_prediction/roles.h"
#include "services/link_prediction/root_causes.h"
#include "services/link_prediction/shared.h"

namespace tundish::link_prediction {
void LinkPredictionService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &LinkPredictionService::FindRootCauses);
  handlers.Add(this, &LinkPredictionService::TrainLinkModel);
  handlers.Add(this, &LinkPredictionService::PredictLinks);
  handlers.Add(this, &LinkPredictionService::EvaluateLinkModel);
}

absl::StatusOr<model_registry::LiveModel> LinkPredictionService::LiveModelOf(const std::string& graph) {
  ASSIGN_OR_RETURN(model_registry::LiveModel live, models_.Get(graph));
  if (live) return live;
  return FailedPrecondition("graph ", Quoted(graph),
                            " has no live model yet; `tundish links train GRAPH` makes one");
}

absl::StatusOr<std::shared_ptr<const Predictor>> LinkPredictionService::PredictorFor(
    const model_registry::LiveModel& live, const snapshot::SnapshotPtr& graph) {
  auto model = std::static_pointer_cast<const LinkModel>(live.servable);
  std::unique_lock lock(mutex_);
  std::shared_ptr<const Predictor> predictor = predictors_[graph->graph()];
  lock.unlock();
  if (predictor != nullptr && &predictor->model() == model.get() && &predictor->graph() == graph.get())
    return predictor;
  ASSIGN_OR_RETURN(predictor, Predictor::Make(std::move(model), graph));
  lock.lock();
  return predictors_[graph->graph()] = predictor;
}

absl::Status LinkPredictionService::FindRootCauses(const Call&, const v1::FindRootCausesRequest& request,
                                                   v1::FindRootCausesResponse& response) {
  snapshot::ChainLimits limits;
  ASSIGN_OR_RETURN(limits.causes, BoundedCount("max_causes", request.max_causes(), 10, kMaxAnswers));
  ASSIGN_OR_RETURN(limits.chains, BoundedCount("max_chains", request.max_chains(), 3, 20));
  ASSIGN_OR_RETURN(limits.hops, BoundedCount("max_hops", request.max_hops(), kMaxHops, kMaxHops));
  ASSIGN_OR_RETURN(const int wanted, BoundedCount("max_inferred", request.max_inferred(),
                                                  request.has_max_inferred() ? 0 : 3, kMaxAnswers));
  ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph, graphs_.Get(request.graph(), request.min_revision()));
  ASSIGN_OR_RETURN(const snapshot::EntityId defect, snapshot::Resolve(*graph, request.defect()));
  AnswerFromRecords(*graph, defect, request.defect(), limits, response);
  if (wanted == 0 || !HasFacts(*graph, IsCausal)) return absl::OkStatus();

  // Whatever is wrong with the model, the recorded causes are still an answer.
  const absl::Status inferred = [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const model_registry::LiveModel live, LiveModelOf(request.graph()));
    ASSIGN_OR_RETURN(const auto predictor, PredictorFor(live, graph));
    ASSIGN_OR_RETURN(const std::vector<InferredCause> causes, InferCauses(*predictor, defect, wanted));
    AddInferredCauses(*graph, defect, causes, limits, response);
    response.set_model_version(live.version);
    if (!predictor->model().caution.empty()) response.add_notes(predictor->model().caution);
    return absl::OkStatus();
  }();
  if (!inferred.ok())
    response.add_notes(absl::StrCat("Nothing is inferred, because ", inferred.message(), "."));
  return absl::OkStatus();
}

absl::Status LinkPredictionService::TrainLinkModel(const Call& call, const v1::TrainLinkModelRequest& request,
                                                   const Table& valid, v1::TrainLinkModelResponse& response) {
  if (!request.method().empty() && request.method() != kKgtbrn)
    return InvalidArgument(NoSuch("method", request.method(), {std::string(kKgtbrn)}).message());
  ASSIGN_OR_RETURN(const bool repeated, store::Replay(jobs_.database(), call, response));
  if (repeated) return absl::OkStatus();
  RETURN_IF_ERROR(graphs_.Latest(request.graph()).status());
  ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph, graphs_.Get(request.graph(), request.min_revision()));
  RETURN_IF_ERROR(ReadTrainingInput(*graph, valid).status());
  v1::TrainLinkModelRequest spec = request;
  spec.set_min_revision(graph->revision());
  valid.ToProto(*spec.mutable_table());
  return jobs_.Submit(call, kTrainJob, request.graph(), spec, response);
}

absl::Status LinkPredictionService::PredictLinks(const Call& call, const v1::PredictLinksRequest& request,
                                                 v1::PredictLinksResponse& response) {
  ASSIGN_OR_RETURN(const int top, BoundedCount("top", request.top(), 10, kMaxAnswers));
  ASSIGN_OR_RETURN(const Table table, Table::FromProto(request.table()));
  ASSIGN_OR_RETURN(const std::vector<TripleRow> rows, links::QueryRows(request.queries(), table));
  ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph, graphs_.Get(request.graph(), request.min_revision()));
  ASSIGN_OR_RETURN(const model_registry::LiveModel live, LiveModelOf(request.graph()));
  ASSIGN_OR_RETURN(const auto predictor, PredictorFor(live, graph));
  response.set_graph_revision(graph->revision());
  response.set_model_version(live.version);
  return AddPredictions(call, *predictor, rows, top, response);
}

absl::Status LinkPredictionService::EvaluateLinkModel(const Call& call,
                                                      const v1::EvaluateLinkModelRequest& request,
                                                      const Table& test,
                                                      v1::EvaluateLinkModelResponse& response) {
  ASSIGN_OR_RETURN(const bool repeated, store::Replay(jobs_.database(), call, response));
  if (repeated) return absl::OkStatus();
  // Evaluation goes on while graph is down, but a mistyped name should not get the advice to train.
  if (absl::Status found = graphs_.Get(request.graph()).status(); absl::IsNotFound(found)) return found;
  ASSIGN_OR_RETURN(const model_registry::LiveModel chosen,
                   request.version() == 0 ? LiveModelOf(request.graph())
                                          : models_.Load(request.graph(), request.version()));
  const auto& model = chosen.As<LinkModel>();
  RETURN_IF_ERROR(links::ReadTestSet(model.data, model.graph_revision, test).status());
  v1::EvaluateLinkModelRequest spec = request;
  spec.set_version(chosen.version);
  test.ToProto(*spec.mutable_table());
  return jobs_.Submit(call, kEvaluateJob, request.graph(), spec, response);
}

}  // namespace tundish::link_prediction
