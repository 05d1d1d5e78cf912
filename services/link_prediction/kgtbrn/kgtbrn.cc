#include "services/link_prediction/kgtbrn/kgtbrn.h"

#include "common/base/deadline.h"
#include "common/base/status.h"
#include "common/neural/runtime.h"
#include "services/link_prediction/kgtbrn/trainer.h"

namespace tundish::link_prediction::kgtbrn {
namespace {

constexpr int kMaxRefiningEpochs = 6;
// Of the time. The stages after the first have the rest.
constexpr double kEncoderShare = 0.85;

// A stage is begun only if the time left is worth so many validations of the encoder. The branches make each
// about twenty times as dear.
constexpr int kValidationsForAttention = 8, kValidationsForBranches = 100;

// Gives each stage an equal share of the work.
class StageProgress {
 public:
  StageProgress(int stages, const Observer& observe) : stages_(stages), observe_(observe) {}

  void operator()(const neural::EpochReport& report) {
    if (report.epoch == 1) ++begun_;
    const double within = static_cast<double>(report.epoch) / report.max_epochs;
    if (observe_) observe_(report, (begun_ - 1 + within) / stages_);
  }

 private:
  const int stages_;
  const Observer& observe_;
  int begun_ = 0;
};

// Runs the stages after the first, for at most `epochs`, and ends the training.
absl::Status Finish(Trainer& trainer, Epochs epochs, absl::Time deadline, absl::Duration validation,
                    Trained& trained) {
  if (!trainer.settings().joint_attention && epochs.attention > 0 &&
      absl::Now() + kValidationsForAttention * validation < deadline) {
    ASSIGN_OR_RETURN(const auto kept, trainer.TrainAttention(epochs.attention, PartWay(deadline, 0.5)));
    trained.plan.epochs.attention = kept.epoch;
  }
  if (epochs.branches > 0 && absl::Now() + kValidationsForBranches * validation < deadline) {
    ASSIGN_OR_RETURN(const auto kept, trainer.TrainBranches(epochs.branches, deadline));
    trained.plan.epochs.branches = kept.epoch;
  }
  trained.scorer = trainer.MakeScorer();
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Trained> Tune(const LinkData& data, std::span<const Settings> candidates,
                             const Validator& validate, const Run& run) {
  StageProgress progress(candidates.size() + (candidates[0].joint_attention ? 1 : 2), run.observe);
  const absl::Time encoders_end = PartWay(run.deadline, kEncoderShare);
  absl::Duration validation;
  const Validator timed = [&](const LearnedScorer& model) {
    const absl::Time start = absl::Now();
    absl::StatusOr<double> score = validate(model);
    validation = absl::Now() - start;
    return score;
  };
  Trained trained;
  RETURN_IF_ERROR(neural::Train(run.seed, [&]() -> absl::Status {
    std::unique_ptr<Trainer> best;
    std::optional<double> best_score;
    for (int left = candidates.size(); const Settings& settings : candidates) {
      if (best != nullptr && absl::Now() > encoders_end) break;
      auto trainer = std::make_unique<Trainer>(data, settings, run, timed, std::ref(progress));
      ASSIGN_OR_RETURN(const auto kept,
                       trainer->TrainEmbeddings(settings.max_epochs, PartWay(encoders_end, 1.0 / left--)));
      if (kept.validation_score <= best_score) continue;
      best = std::move(trainer);
      best_score = kept.validation_score;
      trained.plan = {settings, {.embeddings = kept.epoch}};
    }
    const Epochs most = {.attention = best->settings().attention ? kMaxRefiningEpochs : 0,
                         .branches = best->settings().branches == BranchUse::kNone ? 0 : kMaxRefiningEpochs};
    return Finish(*best, most, run.deadline, validation, trained);
  }));
  return trained;
}

absl::StatusOr<Trained> Fit(const LinkData& data, const Plan& plan, const Run& run) {
  StageProgress progress(1 + (plan.epochs.attention > 0) + (plan.epochs.branches > 0), run.observe);
  Trained trained{.plan = {plan.settings}};
  RETURN_IF_ERROR(neural::Train(run.seed, [&]() -> absl::Status {
    Trainer trainer(data, plan.settings, run, nullptr, std::ref(progress));
    ASSIGN_OR_RETURN(const auto kept,
                     trainer.TrainEmbeddings(plan.epochs.embeddings, PartWay(run.deadline, kEncoderShare)));
    trained.plan.epochs.embeddings = kept.epoch;
    return Finish(trainer, plan.epochs, run.deadline, absl::ZeroDuration(), trained);
  }));
  return trained;
}

absl::StatusOr<std::unique_ptr<Network>> Load(std::string_view bytes, const LinkData& data) {
  std::unique_ptr<Network> network;
  RETURN_IF_ERROR(neural::Infer([&]() -> absl::Status {
    ASSIGN_OR_RETURN(network, NetworkScorer::Load(bytes, data));
    return absl::OkStatus();
  }));
  return network;
}

}  // namespace tundish::link_prediction::kgtbrn
