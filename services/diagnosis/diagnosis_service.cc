#include "services/diagnosis/diagnosis_service.h"

#include "services/diagnosis/answers.h"
#include "services/diagnosis/model_file.h"
#include "services/diagnosis/outcomes.h"
#include "services/diagnosis/training.h"
#include "services/diagnosis/training_job.h"

namespace tundish::diagnosis {

using datasets::Frame;
using datasets::stored::TrainingJob;
using model_registry::LiveModel;

DiagnosisService::DiagnosisService(datasets::Stores& stores, snapshot::Follower& graphs)
    : stores_(stores), graphs_(graphs), datasets_(stores, LearnerOf(stores)) {}

void DiagnosisService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &DiagnosisService::InspectCases);
  handlers.Add(this, &DiagnosisService::TrainModel);
  handlers.Add(this, &DiagnosisService::GetCatalogue);
  handlers.Add(this, &DiagnosisService::Diagnose);
  datasets_.Mount(handlers);
}

absl::StatusOr<snapshot::SnapshotPtr> DiagnosisService::GraphOf(v1::DiagnosisSettings& settings) const {
  if (settings.graph().empty()) return nullptr;
  if (settings.graph_revision() < 0) return InvalidArgument("graph_revision cannot be negative");
  ASSIGN_OR_RETURN(snapshot::SnapshotPtr graph,
                   settings.graph_revision() == 0
                       ? graphs_.Latest(settings.graph())
                       : graphs_.Pinned(settings.graph(), settings.graph_revision()));
  settings.set_graph_revision(graph->revision());
  return graph;
}

absl::Status DiagnosisService::InspectCases(const Call&, const v1::InspectCasesRequest& request,
                                            const Table& table, v1::InspectCasesResponse& response) {
  v1::DiagnosisSettings settings = request.settings();
  ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph, GraphOf(settings));
  ASSIGN_OR_RETURN(const Frame frame, Frame::Read(table, datasets::AlwaysInPercent));
  ASSIGN_OR_RETURN(const Material material, Material::Read(frame, frame.rows(), graph.get(), settings));
  *response.mutable_card() = material.Card();
  response.set_objection(material.prepared.objection.message());
  return absl::OkStatus();
}

absl::StatusOr<TrainingJob> DiagnosisService::TrainingAgain(v1::TrainDiagnosisModelRequest& spec) const {
  const absl::StatusOr<LiveModel> live = RequireModel<DiagnosisModel>(stores_, spec.model());
  if (!live.ok()) return WithContext(live.status(), "give a file of cases, --graph or --network");
  if (live->As<DiagnosisModel>().catalogue.knowledge() == v1::KNOWLEDGE_NETWORK)
    return FailedPrecondition("a BIF network is taken as given; give the changed file with --network");
  TrainingJob job = datasets::RetrainingOf(live->As<DiagnosisModel>().learnt);
  const v1::DiagnosisSettings asked = spec.settings();
  if (!spec.ParseFromString(job.settings())) return absl::DataLossError("the model's settings are damaged");
  v1::DiagnosisSettings& settings = *spec.mutable_settings();
  settings.clear_graph_revision();
  if (!asked.causes().empty() || !asked.votes().empty()) {
    settings.clear_causes();
    settings.clear_votes();
  }
  settings.MergeFrom(asked);
  RETURN_IF_ERROR(GraphOf(settings).status());
  return job;
}

// What would stop the job stops the call.
absl::StatusOr<TrainingJob> DiagnosisService::TrainingAnew(const Table& table, const Frame& frame,
                                                           v1::TrainDiagnosisModelRequest& spec) const {
  TrainingJob job;
  if (!spec.network().empty()) {
    if (table.width() > 0 || !spec.settings().graph().empty())
      return InvalidArgument("a BIF network goes with no table and no graph");
    RETURN_IF_ERROR(FromBif(spec.network(), spec.network_file(), spec.settings()).status());
    return job;
  }
  ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph, GraphOf(*spec.mutable_settings()));
  if (table.width() > 0 && frame.rows() == 0)
    return InvalidArgument(table.source(), " has no rows below its header");
  if (table.width() == 0 && !(spec.settings().causes().empty() && spec.settings().votes().empty()))
    return InvalidArgument("--cause and --votes name columns, so they need a file of cases");
  ASSIGN_OR_RETURN(const Material material,
                   Material::Read(frame, frame.rows(), graph.get(), spec.settings()));
  RETURN_IF_ERROR(material.prepared.objection);
  // A changed graph must not make its model forget the causes that were confirmed.
  const absl::StatusOr<LiveModel> live = stores_.models.Get(spec.model());
  job.set_with_outcomes(table.width() == 0 && live.ok() && *live &&
                        live->As<DiagnosisModel>().catalogue.graph() == spec.settings().graph() &&
                        live->As<DiagnosisModel>().learnt.dataset().empty());
  return job;
}

absl::Status DiagnosisService::TrainModel(const Call& call, const v1::TrainDiagnosisModelRequest& request,
                                          const Table& table, v1::TrainDiagnosisModelResponse& response) {
  RETURN_IF_ERROR(CheckNameIsFor<DiagnosisModel>(stores_, request.model()));
  RETURN_IF_ERROR(datasets::CheckRetrainAfter(request.settings().retrain_after()));
  v1::TrainDiagnosisModelRequest spec = request;
  const bool again = table.width() == 0 && request.network().empty() && request.settings().graph().empty();
  ASSIGN_OR_RETURN(const Frame frame,
                   table.width() == 0 ? Frame() : Frame::Read(table, datasets::AlwaysInPercent));
  ASSIGN_OR_RETURN(TrainingJob job, again ? TrainingAgain(spec) : TrainingAnew(table, frame, spec));
  job.set_settings(spec.SerializeAsString());
  job.set_promote(!request.no_promote());
  return stores_.StartTraining(call, datasets::kTrainJob, request.model(), job, table, frame, response);
}

absl::Status DiagnosisService::GetCatalogue(const Call&, const v1::GetCatalogueRequest& request,
                                            v1::GetCatalogueResponse& response) {
  ASSIGN_OR_RETURN(const LiveModel live, RequireModel<DiagnosisModel>(stores_, request.model()));
  const auto& model = live.As<DiagnosisModel>();
  ASSIGN_OR_RETURN(const std::vector<char> scope, model.ScopeOf(request.equipment()));
  *response.mutable_catalogue() = model.CatalogueFor(scope);
  response.set_model_version(live.version);
  return absl::OkStatus();
}

absl::Status DiagnosisService::Diagnose(const Call& call, const v1::DiagnoseRequest& request,
                                        v1::DiagnoseResponse& response) {
  ASSIGN_OR_RETURN(const LiveModel live, RequireModel<DiagnosisModel>(stores_, request.model()));
  const auto& model = live.As<DiagnosisModel>();
  ASSIGN_OR_RETURN(datasets::AnswerLog::Answers log, AnswerCases(call, model, request, response));
  response.set_model_version(live.version);
  response.set_graph_revision(model.catalogue.graph_revision());
  return stores_.answers->Add(request.model(), live.version, std::move(log));
}

}  // namespace tundish::diagnosis
