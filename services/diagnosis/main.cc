#include "common/base/periodic.h"
#include "common/base/status.h"
#include "common/datasets/learner_process.h"
#include "services/diagnosis/diagnosis_model.h"
#include "services/diagnosis/diagnosis_service.h"
#include "services/diagnosis/failure/failure_model.h"
#include "services/diagnosis/failure/failure_service.h"
#include "services/diagnosis/failure/training_job.h"
#include "services/diagnosis/model_file.h"
#include "services/diagnosis/outcomes.h"
#include "services/diagnosis/training_job.h"
#include "services/diagnosis/unit_causes/unit_cause_service.h"
#include "services/diagnosis/vibration/vibration.h"

namespace tundish::diagnosis {
namespace {

absl::Status Run(server::Process& process) {
  const auto loader = LoaderOf(
      {{ModelKind::kDiagnosis, DiagnosisModel::Load}, {ModelKind::kFailure, failure::FailureModel::Load}});
  ASSIGN_OR_RETURN(const auto stores, datasets::OpenStores(process, loader));
  ASSIGN_OR_RETURN(const auto graph, process.Connect("graph"));
  snapshot::Follower graphs(graph);
  const jobs::Runners runners = {
      {std::string(datasets::kTrainJob), std::bind_front(RunTraining, std::ref(*stores), std::cref(graphs))},
      {std::string(failure::kTrainFailureJob),
       std::bind_front(failure::RunFailureTraining, std::ref(*stores))}};
  if (jobs::IsWorker()) return jobs::Work(stores->jobs, runners);

  store::Database& database = stores->jobs.database();
  DiagnosisService diagnoses(*stores, graphs);
  ASSIGN_OR_RETURN(auto failures, failure::FailureService::Open(database, *stores));
  ASSIGN_OR_RETURN(const auto unit_causes, UnitCauseService::Open(database, graphs));
  const Periodic following(absl::Seconds(1), [&] { unit_causes->Follow(); });
  VibrationService vibration;
  return datasets::ServeLearner(process, *stores,
                                server::HandlersOf(diagnoses, failures, *unit_causes, vibration), SetGauges);
}

}  // namespace
}  // namespace tundish::diagnosis

int main(int argc, char** argv) {
  return tundish::server::Process::Main({.name = "diagnosis",
                                         .description = "Diagnoses faults and predicts failures.",
                                         .calls = {"graph"},
                                         .runs_jobs = true,
                                         .learns = true},
                                        argc, argv, tundish::diagnosis::Run);
}
