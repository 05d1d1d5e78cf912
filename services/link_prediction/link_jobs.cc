#include "services/link_prediction/link_jobs.h"

#include "common/base/status.h"
#include "common/links/evaluation.h"
#include "services/link_prediction/shared.h"
#include "services/link_prediction/training.h"

namespace tundish::link_prediction {
namespace {

void ReportEpoch(jobs::JobRun& run, const neural::EpochReport& report, double fraction) {
  run.AddLossPoint(report);
  run.Report(fraction, absl::StrCat(report.stage, ", epoch ", report.epoch));
}

absl::Status RunTraining(const snapshot::Follower& graphs, const model_registry::Registry& registry,
                         jobs::JobRun& run) {
  v1::TrainLinkModelRequest spec;
  RETURN_IF_ERROR(run.ReadSpec(spec));
  ASSIGN_OR_RETURN(const Table valid, Table::FromProto(spec.table()));
  ASSIGN_OR_RETURN(snapshot::SnapshotPtr graph, graphs.Pinned(spec.graph(), spec.min_revision()));
  ASSIGN_OR_RETURN(TrainingInput input, ReadTrainingInput(*graph, valid));
  graph.reset();
  run.Report(0, "starting the encoder");
  ASSIGN_OR_RETURN(
      TrainedModel trained,
      TrainLinkModel(std::move(input.data), {.seed = spec.seed(),
                                             .graph_revision = spec.min_revision(),
                                             .observe = std::bind_front(ReportEpoch, std::ref(run))}));
  if (!input.note.empty()) trained.card.add_notes(input.note);
  run.Report(1, "storing the model");
  ASSIGN_OR_RETURN(const std::string bytes, SaveLinkModel(*trained.model));
  return registry.Publish(run, spec.graph(), bytes, trained.card, !spec.no_promote());
}

absl::Status RunEvaluation(const model_registry::LiveModels& models, jobs::JobRun& run) {
  v1::EvaluateLinkModelRequest spec;
  RETURN_IF_ERROR(run.ReadSpec(spec));
  ASSIGN_OR_RETURN(const Table table, Table::FromProto(spec.table()));
  ASSIGN_OR_RETURN(const model_registry::LiveModel version, models.Load(spec.graph(), spec.version()));
  const auto& model = version.As<LinkModel>();
  ASSIGN_OR_RETURN(const links::TestSet test, links::ReadTestSet(model.data, model.graph_revision, table));
  ASSIGN_OR_RETURN(const auto scorer, model.scorer->WithUnseen(test.data.unseen_labels()));
  return links::EvaluateAndFinish(*scorer, test, version.version, table.source(), run);
}

}  // namespace

jobs::Runners LinkJobRunners(const snapshot::Follower& graphs, const model_registry::LiveModels& models) {
  return {{std::string(kTrainJob),
           [&](jobs::JobRun& run) { return RunTraining(graphs, models.registry(), run); }},
          {std::string(kEvaluateJob), [&](jobs::JobRun& run) { return RunEvaluation(models, run); }}};
}

}  // namespace tundish::link_prediction
