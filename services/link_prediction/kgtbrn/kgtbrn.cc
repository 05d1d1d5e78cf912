#include "services/link_prediction/kgtbrn/kgtbrn.h"

#include "common/base/status.h"
#include "common/neural/runtime.h"
#include "services/link_prediction/kgtbrn/trainer.h"

namespace tundish::link_prediction::kgtbrn {
namespace {

constexpr int kMaxRefiningEpochs = 6;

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
absl::Status Finish(Trainer& trainer, std::string_view prefix, Epochs epochs, Trained& trained) {
  if (!trainer.settings().joint_attention && epochs.attention > 0) {
    ASSIGN_OR_RETURN(const auto kept,
                     trainer.TrainAttention(absl::StrCat(prefix, "attention"), epochs.attention));
    trained.plan.epochs.attention = kept.epoch;
  }
  if (epochs.branches > 0) {
    ASSIGN_OR_RETURN(const auto kept,
                     trainer.TrainBranches(absl::StrCat(prefix, "branches"), epochs.branches));
    trained.plan.epochs.branches = kept.epoch;
  }
  trained.scorer = trainer.MakeScorer();
  trained.device = neural::TrainingDevice().str();
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Trained> Tune(const LinkData& data, const Validator& validate, uint64_t seed,
                             const Observer& observe) {
  const std::vector<Settings> candidates = CandidateSettings(data);
  StageProgress progress(candidates.size() + (candidates[0].joint_attention ? 1 : 2), observe);
  Trained trained;
  RETURN_IF_ERROR(neural::Train(seed, [&]() -> absl::Status {
    std::unique_ptr<Trainer> best;
    std::optional<double> best_score;
    for (const Settings& settings : candidates) {
      auto trainer = std::make_unique<Trainer>(data, settings, seed, validate, std::ref(progress));
      ASSIGN_OR_RETURN(const auto kept,
                       trainer->TrainEmbeddings("encoder " + Summary(settings), settings.max_epochs));
      if (kept.validation_score <= best_score) continue;
      best = std::move(trainer);
      best_score = kept.validation_score;
      trained.plan = {settings, {.embeddings = kept.epoch}};
    }
    return Finish(*best, "", {.attention = kMaxRefiningEpochs, .branches = kMaxRefiningEpochs}, trained);
  }));
  return trained;
}

absl::StatusOr<Trained> Fit(const LinkData& data, const Plan& plan, uint64_t seed, const Observer& observe) {
  StageProgress progress(1 + (plan.epochs.attention > 0) + (plan.epochs.branches > 0), observe);
  Trained trained{.plan = plan};
  RETURN_IF_ERROR(neural::Train(seed, [&]() -> absl::Status {
    Trainer trainer(data, plan.settings, seed, nullptr, std::ref(progress));
    RETURN_IF_ERROR(trainer.TrainEmbeddings("final encoder", plan.epochs.embeddings).status());
    return Finish(trainer, "final ", plan.epochs, trained);
  }));
  return trained;
}

absl::StatusOr<std::unique_ptr<LearnedScorer>> Load(std::string_view bytes, const LinkData& data) {
  return NetworkScorer::Load(bytes, data);
}

}  // namespace tundish::link_prediction::kgtbrn
