#include "common/neural/training_loop.h"

#include <cmath>

#include "common/base/status.h"

namespace tundish::neural {
namespace {

using Tensors = std::vector<torch::Tensor>;

Tensors Copies(const Tensors& tensors) {
  Tensors copies;
  for (const torch::Tensor& tensor : tensors) copies.push_back(tensor.detach().clone());
  return copies;
}

// The parameters take the others' values and stay the tensors that an optimiser knows.
void Exchange(const Tensors& parameters, Tensors& others) {
  for (size_t i = 0; i < parameters.size(); ++i)
    parameters[i].set_data(std::exchange(others[i], parameters[i].tensor_data()));
}

absl::Status CheckFinite(const Stage& stage, int epoch, std::string_view what, double value) {
  if (std::isfinite(value)) return absl::OkStatus();
  return absl::InternalError(
      absl::StrCat("training diverged: the ", what, " of ", stage.name, " is ", value, " in epoch ", epoch));
}

}  // namespace

absl::StatusOr<StageResult> RunStage(const Stage& stage, const EpochObserver& observe) {
  StageResult best;
  if (stage.validate && stage.may_keep_start) {
    ASSIGN_OR_RETURN(best.validation_score, stage.validate());
  }
  Tensors kept = Copies(stage.parameters);
  Tensors mean = Copies(stage.parameters);
  for (int epoch = 1; epoch <= stage.max_epochs && epoch - best.epoch <= stage.patience; ++epoch) {
    EpochReport report{stage.name, epoch, stage.max_epochs, stage.run_epoch()};
    RETURN_IF_ERROR(CheckFinite(stage, epoch, "loss", report.loss));
    for (size_t i = 0; i < mean.size(); ++i)
      mean[i].lerp_(stage.parameters[i].detach(), epoch == 1 ? 1 : stage.latest_weight);
    if (stage.validate) {
      Exchange(stage.parameters, mean);
      ASSIGN_OR_RETURN(report.validation_score, stage.validate());
      Exchange(stage.parameters, mean);
      RETURN_IF_ERROR(CheckFinite(stage, epoch, "validation score", *report.validation_score));
    }
    if (observe) observe(report);
    if (!stage.validate || report.validation_score > best.validation_score) {
      best = {epoch, report.validation_score};
      kept = Copies(mean);
    }
  }
  Exchange(stage.parameters, kept);
  return best;
}

}  // namespace tundish::neural
