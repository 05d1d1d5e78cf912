#include "common/neural/training_loop.h"

#include <cmath>

#include "common/base/status.h"

namespace tundish::neural {
namespace {

void CopyValues(const std::vector<torch::Tensor>& from, const std::vector<torch::Tensor>& to) {
  for (size_t i = 0; i < from.size(); ++i) to[i].detach().copy_(from[i].detach());
}

absl::Status CheckFinite(const Stage& stage, int epoch, std::string_view what, double value) {
  if (std::isfinite(value)) return absl::OkStatus();
  return absl::InternalError(
      absl::StrCat("training diverged: the ", what, " of ", stage.name, " is ", value, " in epoch ", epoch));
}

}  // namespace

absl::StatusOr<StageResult> RunStage(const Stage& stage, const EpochObserver& observe) {
  StageResult best;
  std::vector<torch::Tensor> kept;
  if (stage.validate) {
    for (const torch::Tensor& parameter : stage.parameters) kept.push_back(parameter.detach().clone());
    if (stage.may_keep_start) {
      ASSIGN_OR_RETURN(best.validation_score, stage.validate());
    }
  }
  for (int epoch = 1; epoch <= stage.max_epochs && epoch - best.epoch <= stage.patience; ++epoch) {
    EpochReport report{stage.name, epoch, stage.max_epochs, stage.run_epoch()};
    RETURN_IF_ERROR(CheckFinite(stage, epoch, "loss", report.loss));
    if (stage.validate) {
      ASSIGN_OR_RETURN(report.validation_score, stage.validate());
      RETURN_IF_ERROR(CheckFinite(stage, epoch, "validation score", *report.validation_score));
    }
    if (observe) observe(report);
    if (!stage.validate) {
      best.epoch = epoch;
    } else if (report.validation_score > best.validation_score) {
      best = {epoch, report.validation_score};
      CopyValues(stage.parameters, kept);
    }
  }
  if (stage.validate) CopyValues(kept, stage.parameters);
  return best;
}

}  // namespace tundish::neural
