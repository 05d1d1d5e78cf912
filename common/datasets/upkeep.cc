#include "common/datasets/upkeep.h"

#include "common/base/log.h"
#include "common/base/status.h"
#include "common/datasets/training_rows.h"

namespace tundish::datasets {

absl::Status Upkeep::RetrainIfDue(const std::string& model) {
  ASSIGN_OR_RETURN(const model_registry::LiveModel live, stores_.models.Require(model));
  const stored::Learnt& learnt = live.As<LearntModel>().learnt;
  if (learnt.retrain_after() == 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(const int new_rows, CountNewRows(stores_, model, learnt));
  const int steps = new_rows / learnt.retrain_after();
  // One job for each such step, however many replicas ask, and also if the last one's version lost.
  const std::string request = absl::StrCat("retrain/", model, "/", live.version, "/", steps);
  if (steps == 0 || requests_[model] == request) return absl::OkStatus();
  stored::TrainingJob job = RetrainingOf(learnt);
  job.set_against(live.version);
  common::v1::GetJobResponse response;
  RETURN_IF_ERROR(
      stores_.jobs.Submit({.caller = "(retraining)", .method = "(retraining)", .request_id = request},
                          kTrainJob, model, job, response));
  requests_[model] = request;
  return absl::OkStatus();
}

void Upkeep::Check() {
  // Users name models, and labels must come from a bounded set.
  constexpr size_t kMaxModelsWithMetrics = 100;
  const auto names = stores_.models.registry().LiveNames();
  absl::Status status = names.status();
  status.Update(stores_.answers->Flush());
  for (size_t i = 0; names.ok() && i < names->size(); ++i) {
    if (gauges_ && i < kMaxModelsWithMetrics) status.Update(gauges_((*names)[i]));
    status.Update(RetrainIfDue((*names)[i]));
  }
  if (absl::Now() - pruned_ > absl::Hours(1)) {
    pruned_ = absl::Now();
    status.Update(stores_.answers->ForgetUnmatchedBefore(pruned_ - keep_answers_));
  }
  if (!status.ok()) Log(LogLevel::kWarning, "cannot check the live models: ", status.message());
}

}  // namespace tundish::datasets
