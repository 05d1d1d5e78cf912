// Epochs with early stopping.
#pragma once

#include <absl/status/statusor.h>
#include <absl/time/time.h>
#include <torch/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/base/checkpoints.h"
#include "common/neural/epoch_report.h"

namespace tundish::neural {

struct Stage {
  std::string name;
  // All that `run_epoch` changes.
  std::vector<torch::Tensor> parameters;
  int max_epochs = 1;
  // Epochs in a row without a better validation score, after which the stage stops.
  int patience = 3;
  // For a stage that refines a working model: the start counts as epoch 0, and stays unless it is beaten.
  bool may_keep_start = false;
  // What is validated and kept is a running mean of the epochs' parameters, in which the latest has this
  // weight. Below 1, that evens out the noise of the last steps. Training itself goes on from the latest.
  double latest_weight = 1;
  // Returns the mean loss.
  std::function<double()> run_epoch;
  // Higher is better. Without it, all of max_epochs are run and the last one is kept.
  std::function<absl::StatusOr<double>()> validate;
  // No epoch but the first starts after it.
  absl::Time deadline = absl::InfiniteFuture();
  // The best parameters are saved under the stage's name, at most this often, with `optimizer_state`. A stage
  // that finds them goes on from there.
  Checkpoints checkpoints;
  absl::Duration checkpoint_interval = absl::Seconds(10);
  std::vector<torch::Tensor> optimizer_state;
};

struct StageResult {
  int epoch = 0;
  std::optional<double> validation_score;
};

// Leaves the parameters as they were after the best epoch. A loss or score that is not finite is an error.
absl::StatusOr<StageResult> RunStage(const Stage& stage, const EpochObserver& observe);

}  // namespace tundish::neural
