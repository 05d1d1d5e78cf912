#include "services/link_prediction/link_prediction_service.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/links/evaluation.h"
#include "common/neural/device.h"
#include "common/snapshot/name_search.h"
#include "common/store/requests.h"
#include "services/link_prediction/link_jobs.h"
#include "services/link_prediction/plausibility.h"
#include "services/link_prediction/predictions.h"
#include "services/link_prediction/roles.h"
#include "services/link_prediction/root_causes.h"
#include "services/link_prediction/shared.h"

namespace tundish::link_prediction {
void LinkPredictionService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &LinkPredictionService::FindRootCauses);
  handlers.Add(this, &LinkPredictionService::TrainLinkModel);
  handlers.Add(this, &LinkPredictionService::PredictLinks);
  handlers.Add(this, &LinkPredictionService::SuggestLinks);
  handlers.Add(this, &LinkPredictionService::ScoreTriples);
  handlers.Add(this, &LinkPredictionService::EvaluateLinkModel);
}

absl::StatusOr<model_registry::LiveModel> LinkPredictionService::LiveModelOf(const std::string& graph) {
  ASSIGN_OR_RETURN(model_registry::LiveModel live, models_.Get(graph));
  if (live) return live;
  return FailedPrecondition("graph ", Quoted(graph),
                            " has no live model yet; `tundish links train GRAPH` makes one");
}

template <typename Response>
absl::StatusOr<std::shared_ptr<const Predictor>> LinkPredictionService::PredictorFor(
    const snapshot::SnapshotPtr& graph, Response& response) {
  ASSIGN_OR_RETURN(const model_registry::LiveModel live, LiveModelOf(graph->graph()));
  response.set_graph_revision(graph->revision());
  response.set_model_version(live.version);
  auto model = std::static_pointer_cast<const LinkModel>(live.servable);
  std::unique_lock lock(mutex_);
  std::shared_ptr<const Predictor> predictor = predictors_[graph->graph()];
  lock.unlock();
  if (predictor != nullptr && &predictor->model() == model.get() && &predictor->graph() == graph.get())
    return predictor;
  ASSIGN_OR_RETURN(predictor, Predictor::Make(std::move(model), graph, {}));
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
  const bool infers = wanted > 0 && HasFacts(*graph, IsCausal);
  const absl::StatusOr<snapshot::EntityId> defect = snapshot::Resolve(*graph, request.defect());
  if (absl::IsNotFound(defect.status()) && infers &&
      AnswerStranger(graph, request.defect(), wanted, limits, response).ok())
    return absl::OkStatus();
  RETURN_IF_ERROR(defect.status());
  const auto recorded = AnswerFromRecords(*graph, *defect, request.defect(), limits, response);
  if (!infers) return absl::OkStatus();

  // Whatever is wrong with the model, the recorded causes are still an answer.
  const auto predictor = PredictorFor(graph, response);
  absl::Status inferred = predictor.ok()
                              ? AddInferences(**predictor, *defect, recorded, wanted, limits, response)
                              : predictor.status();
  if (inferred.ok()) return inferred;
  response.clear_model_version();
  response.add_notes(absl::StrCat("Nothing is inferred, because ", inferred.message(), "."));
  return absl::OkStatus();
}

absl::Status LinkPredictionService::AnswerStranger(const snapshot::SnapshotPtr& graph,
                                                   const std::string& words, int wanted,
                                                   const snapshot::ChainLimits& limits,
                                                   v1::FindRootCausesResponse& response) {
  ASSIGN_OR_RETURN(auto predictor, PredictorFor(graph, response));
  if (!predictor->model().ReadsLabels() || words.size() > kMaxNameBytes)
    return absl::NotFoundError("the words say nothing to the model");
  ASSIGN_OR_RETURN(predictor, predictor->With({.strangers = {std::string(Trimmed(words))}}));
  const snapshot::EntityId stranger = graph->entity_ids();
  ASSIGN_OR_RETURN(*response.add_notes(), predictor->NoteOn(stranger));
  response.set_unknown_defect(true);
  response.mutable_defect()->set_name(predictor->DisplayName(stranger));
  return AddInferences(*predictor, stranger, {}, wanted, limits, response);
}

absl::Status LinkPredictionService::TrainLinkModel(const Call& call, const v1::TrainLinkModelRequest& request,
                                                   const Table& valid, v1::TrainLinkModelResponse& response) {
  if (!request.method().empty() && request.method() != kBlend && request.method() != kKgtbrn)
    return InvalidArgument(
        NoSuch("method", request.method(), {std::string(kBlend), std::string(kKgtbrn)}).message());
  ASSIGN_OR_RETURN(const int budget,
                   BoundedCount("time_budget_seconds", request.time_budget_seconds(), 1'500, 604'800));
  // Another replica may train, so whether the device is there is for the job to find.
  if (absl::Status device = neural::ChooseDevice(request.device()).status(); absl::IsInvalidArgument(device))
    return device;
  ASSIGN_OR_RETURN(const bool repeated, store::Replay(jobs_.database(), call, response));
  if (repeated) return absl::OkStatus();
  RETURN_IF_ERROR(graphs_.Latest(request.graph()).status());
  ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph, graphs_.Get(request.graph(), request.min_revision()));
  RETURN_IF_ERROR(ReadTrainingInput(*graph, valid).status());
  v1::TrainLinkModelRequest spec = request;
  spec.set_min_revision(graph->revision());
  spec.set_time_budget_seconds(budget);
  valid.ToProto(*spec.mutable_table());
  return jobs_.Submit(call, kTrainJob, request.graph(), spec, response);
}

absl::Status LinkPredictionService::PredictLinks(const Call& call, const v1::PredictLinksRequest& request,
                                                 v1::PredictLinksResponse& response) {
  ASSIGN_OR_RETURN(const int top, BoundedCount("top", request.top(), 10, kMaxAnswers));
  ASSIGN_OR_RETURN(const Table table, Table::FromProto(request.table()));
  ASSIGN_OR_RETURN(const std::vector<TripleRow> rows, links::QueryRows(request.queries(), table));
  ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph, graphs_.Get(request.graph(), request.min_revision()));
  ASSIGN_OR_RETURN(const auto predictor, PredictorFor(graph, response));
  return AddPredictions(call, predictor, rows, top, !request.no_reasons(), response);
}

absl::Status LinkPredictionService::SuggestLinks(const Call& call, const v1::SuggestLinksRequest& request,
                                                 v1::SuggestLinksResponse& response) {
  ASSIGN_OR_RETURN(const int top, BoundedCount("top", request.top(), 50, kMaxAnswers));
  ASSIGN_OR_RETURN(const bool repeated, store::Replay(jobs_.database(), call, response));
  if (repeated) return absl::OkStatus();
  RETURN_IF_ERROR(graphs_.Latest(request.graph()).status());
  ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph, graphs_.Get(request.graph(), request.min_revision()));
  RETURN_IF_ERROR(LiveModelOf(request.graph()).status());
  if (!request.relation().empty())
    RETURN_IF_ERROR(snapshot::ResolveRelation(*graph, request.relation()).status());
  v1::SuggestLinksRequest spec = request;
  spec.set_top(top);
  spec.set_min_revision(graph->revision());
  return jobs_.Submit(call, kSuggestJob, request.graph(), spec, response);
}

absl::Status LinkPredictionService::ScoreTriples(const Call& call, const v1::ScoreTriplesRequest& request,
                                                 v1::ScoreTriplesResponse& response) {
  ASSIGN_OR_RETURN(const int top, BoundedCount("top", request.top(), 50, kMaxAnswers));
  ASSIGN_OR_RETURN(const Table table, Table::FromProto(request.table()));
  ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph, graphs_.Get(request.graph(), request.min_revision()));
  ASSIGN_OR_RETURN(const auto predictor, PredictorFor(graph, response));
  if (!predictor->model().caution.empty()) response.add_notes(predictor->model().caution);
  if (request.triples().empty() && table.width() == 0) return ListDoubtful(call, *predictor, top, response);
  ASSIGN_OR_RETURN(const std::vector<TripleRow> rows, links::QueryRows(request.triples(), table));
  return ScoreRows(call, *predictor, rows, response);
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
