#include "common/neural/training_loop.h"

#include <absl/time/clock.h>

#include <cmath>

#include "common/base/status.h"
#include "common/neural/tensor_storage.h"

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

// How far a stage has come.
struct Standing {
  StageResult best;
  bool ended = false;
};

// Keeps a stage's best parameters for the attempt after a crash, in a twentieth of the time at most.
class Keeper {
 public:
  explicit Keeper(const Stage& stage) : stage_(stage), due_(absl::Now() + stage.checkpoint_interval) {}

  // Puts what was saved into the stage's tensors. What does not fit them is ignored.
  absl::StatusOr<std::optional<Standing>> Restore() const {
    ASSIGN_OR_RETURN(const std::string bytes, stage_.checkpoints.load(stage_.name));
    const absl::StatusOr<NamedTensors> saved = LoadTensors(bytes);
    const NamedTensors own = Named(stage_.parameters, {});
    const auto fits = [&](const auto& one) {
      return RequireTensor(*saved, one.first, one.second.sizes()).ok();
    };
    if (!saved.ok() || !std::ranges::all_of(own, fits)) return std::nullopt;
    for (const auto& [name, tensor] : own) tensor.detach().copy_(saved->at(name));
    const auto numbers = own.at("standing").accessor<float, 1>();
    Standing standing{{static_cast<int>(numbers[0])}, numbers[2] > 0};
    if (stage_.validate) standing.best.validation_score = numbers[1];
    return standing;
  }

  absl::Status Offer(const Tensors& kept, const Standing& standing) {
    const absl::Time start = absl::Now();
    if (start < due_ && !(standing.ended && saved_)) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::string bytes, SaveTensors(Named(kept, standing)));
    RETURN_IF_ERROR(stage_.checkpoints.save(stage_.name, bytes));
    saved_ = true;
    due_ = start + std::max(stage_.checkpoint_interval,
                            std::min(20 * (absl::Now() - start), 60 * stage_.checkpoint_interval));
    return absl::OkStatus();
  }

 private:
  NamedTensors Named(const Tensors& parameters, const Standing& standing) const {
    const std::vector<double> numbers = {
        1.0 * standing.best.epoch, standing.best.validation_score.value_or(0), standing.ended ? 1.0 : 0.0};
    NamedTensors named = {{"standing", torch::tensor(numbers, torch::kFloat32)}};
    for (const Tensors* tensors : {&parameters, &stage_.optimizer_state}) {
      for (const torch::Tensor& tensor : *tensors) named.emplace(absl::StrCat(named.size()), tensor);
    }
    return named;
  }

  const Stage& stage_;
  absl::Time due_;
  bool saved_ = false;
};

}  // namespace

absl::StatusOr<StageResult> RunStage(const Stage& stage, const EpochObserver& observe) {
  Keeper keeper(stage);
  ASSIGN_OR_RETURN(const std::optional<Standing> resumed, keeper.Restore());
  StageResult best = resumed.value_or(Standing()).best;
  if (resumed && resumed->ended) return best;
  if (!resumed && stage.validate && stage.may_keep_start) {
    ASSIGN_OR_RETURN(best.validation_score, stage.validate());
  }
  Tensors kept = Copies(stage.parameters);
  Tensors mean = Copies(stage.parameters);
  for (int epoch = best.epoch + 1; epoch <= stage.max_epochs && epoch - best.epoch <= stage.patience;
       ++epoch) {
    if (epoch > 1 && absl::Now() > stage.deadline) break;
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
      for (size_t i = 0; i < mean.size(); ++i) kept[i].copy_(mean[i]);
      RETURN_IF_ERROR(keeper.Offer(kept, {best}));
    }
  }
  RETURN_IF_ERROR(keeper.Offer(kept, {best, /*ended=*/true}));
  Exchange(stage.parameters, kept);
  return best;
}

}  // namespace tundish::neural
