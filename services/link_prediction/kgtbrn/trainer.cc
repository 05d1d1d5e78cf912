#include "services/link_prediction/kgtbrn/trainer.h"

#include <absl/time/clock.h>
#include <torch/optim.h>
#include <torch/utils.h>

#include "common/base/status.h"
#include "common/neural/runtime.h"
#include "services/link_prediction/kgtbrn/complex_score.h"

namespace tundish::link_prediction::kgtbrn {
namespace {

constexpr double kEmbeddingRate = 0.1;
constexpr double kJointAttentionRate = 0.01;
constexpr double kLatestEpochWeight = 0.3;
constexpr double kAdamRate = 1e-3;
// Far below any score, and finite, so that a query without wrong answers has a loss of 0.
constexpr float kNoScore = -1e4;

// Attention alone and the branches refine a working model, in short epochs.
constexpr int kRefiningPatience = 2;
constexpr int kAttentionEpochBatches = 16;
constexpr int kBranchEpochQueries = 2'048;
constexpr int kBranchStepQueries = 32;
constexpr int64_t kHardNegatives = 16;
constexpr int64_t kRandomNegatives = 48;

// Cross-entropy, where the right answer is the first column.
torch::Tensor FirstColumnLoss(const torch::Tensor& scores) {
  return -scores.log_softmax(1).select(1, 0).mean();
}

double Step(torch::optim::Optimizer& optimizer, const torch::Tensor& loss) {
  optimizer.zero_grad();
  loss.backward();
  optimizer.step();
  return loss.item<double>();
}

// Columns of `wrong_scores`: the highest of each row, then others at random.
torch::Tensor ChooseNegatives(const torch::Tensor& wrong_scores) {
  const int64_t pool = wrong_scores.size(1);
  const torch::Tensor hard = std::get<1>(wrong_scores.topk(std::min(kHardNegatives, pool), 1));
  const torch::Tensor priority = torch::rand_like(wrong_scores).scatter_(1, hard, 2);
  return std::get<1>(priority.topk(std::min(kHardNegatives + kRandomNegatives, pool), 1));
}

}  // namespace

Trainer::Trainer(const LinkData& data, const Settings& settings, const Run& run, Validator validate,
                 neural::EpochObserver observe)
    : settings_(settings),
      run_(run),
      validate_(std::move(validate)),
      observe_(std::move(observe)),
      device_(run.device),
      product_type_(settings.sampled_entities > 0 && neural::HasFastBfloat16(device_) ? torch::kBFloat16
                                                                                      : torch::kFloat32),
      entity_count_(data.seen),
      random_(run.seed),
      facts_(std::make_shared<TrainingFacts>(data, settings.branches)),
      batches_(data, *facts_, settings, device_, random_),
      encoder_(data, settings, device_, random_),
      attends_(settings.attention && settings.joint_attention) {}

Trainer::Encoded Trainer::Encode(const Batch& batch, bool dropout) const {
  Encoded encoded{
      encoder_.Encode(batch.entities, batch.triples, {.attention = attends_, .dropout = dropout})};
  encoded.given = encoded.entities.index_select(0, batch.given);
  encoded.relations = encoder_.relations().index_select(0, batch.directed_relations);
  encoded.answers = encoded.entities.index_select(0, batch.answers);
  const torch::Tensor probes = AnswerProbe(encoded.given, encoded.relations);
  encoded.right_scores = (probes * encoded.answers).sum(1, true);
  encoded.wrong_scores = probes.index_select(0, batch.leaders)
                             .to(product_type_)
                             .mm(encoded.entities.slice(0, 0, batch.pool).to(product_type_).t())
                             .to(torch::kFloat32)
                             .flatten()
                             .index_fill_(0, batch.not_wrong, kNoScore)
                             .view({-1, batch.pool});
  return encoded;
}

double Trainer::EncoderEpoch(torch::optim::Optimizer& optimizer, int queries, bool dropout,
                             absl::Time deadline) {
  const int steps = std::max(1, std::min(queries, batches_.query_count()) / settings_.batch_queries);
  double sum = 0;
  int step = 0;
  for (; step < steps && (step == 0 || absl::Now() < deadline); ++step) {
    const Batch batch = batches_.Next(settings_.batch_queries, /*spare_known=*/false);
    const Encoded e = Encode(batch, dropout);
    // Each entity of a sampled pool stands for several.
    const double log_stands_for = std::log(static_cast<double>(entity_count_) / batch.pool);
    const torch::Tensor entity_loss = FirstColumnLoss(torch::cat(
        {e.right_scores - log_stands_for, e.wrong_scores.logsumexp(1, true).index_select(0, batch.groups)},
        1));
    const torch::Tensor relation_loss = torch::cross_entropy_loss(
        RelationProbe(e.given, e.answers).mm(encoder_.relations().t()), batch.directed_relations);
    const torch::Tensor penalty = CubedModuli(e.given) + CubedModuli(e.relations) + CubedModuli(e.answers);
    sum += Step(optimizer, entity_loss + settings_.relation_weight * relation_loss + settings_.n3 * penalty);
  }
  return sum / step;
}

double Trainer::BranchEpoch(torch::optim::Optimizer& optimizer) {
  double sum = 0;
  int steps = 0;
  for (int done = 0; done < std::min(kBranchEpochQueries, batches_.query_count());
       done += settings_.batch_queries) {
    const Batch batch = batches_.Next(settings_.batch_queries, /*spare_known=*/true);
    const Encoded e = Encode(batch, /*dropout=*/false);
    const torch::Tensor wrong_scores = e.wrong_scores.index_select(0, batch.groups);
    const torch::Tensor negatives = ChooseNegatives(wrong_scores);
    const torch::Tensor candidates = torch::cat({batch.answers.unsqueeze(1), negatives}, 1);
    const torch::Tensor complex = torch::cat({e.right_scores, wrong_scores.gather(1, negatives)}, 1);
    for (int first = 0; first < settings_.batch_queries; first += kBranchStepQueries, ++steps) {
      const auto part = [&](const torch::Tensor& all) {
        return all.slice(0, first, first + kBranchStepQueries);
      };
      const torch::Tensor added =
          branches_->Score(part(e.given), part(e.relations), torch::embedding(e.entities, part(candidates)),
                           part(batch.many_answers));
      sum += Step(optimizer, FirstColumnLoss(part(complex) + added));
    }
  }
  return sum / steps;
}

neural::Stage Trainer::StageOf(std::string name, std::vector<torch::Tensor> parameters, int epochs,
                               absl::Time deadline) const {
  return {.name = std::move(name),
          .parameters = std::move(parameters),
          .max_epochs = epochs,
          .patience = kRefiningPatience,
          .may_keep_start = true,
          .deadline = deadline,
          .checkpoints = run_.checkpoints};
}

absl::StatusOr<neural::StageResult> Trainer::TrainEmbeddings(int epochs, absl::Time deadline) {
  neural::Stage stage =
      StageOf("encoder " + Summary(settings_), encoder_.embedding_parameters(), epochs, deadline);
  stage.patience = settings_.patience;
  stage.may_keep_start = false;
  stage.latest_weight = kLatestEpochWeight;
  std::vector<torch::optim::OptimizerParamGroup> groups = {stage.parameters};
  if (attends_) {
    const std::vector<torch::Tensor> attention = encoder_.attention_parameters();
    stage.parameters.insert(stage.parameters.end(), attention.begin(), attention.end());
    groups.emplace_back(attention, std::make_unique<torch::optim::AdagradOptions>(kJointAttentionRate));
  }
  torch::optim::Adagrad optimizer(groups, kEmbeddingRate);
  for (const torch::Tensor& parameter : stage.parameters)
    stage.optimizer_state.push_back(
        static_cast<torch::optim::AdagradParamState&>(*optimizer.state().at(parameter.unsafeGetTensorImpl()))
            .sum());
  stage.run_epoch = [&] {
    return EncoderEpoch(optimizer, settings_.max_epoch_queries, /*dropout=*/true, deadline);
  };
  if (validate_) stage.validate = [&] { return validate_(*MakeScorer()); };
  auto result = neural::RunStage(stage, observe_);
  optimizer.zero_grad();
  for (const torch::Tensor& parameter : stage.parameters) parameter.requires_grad_(false);
  return result;
}

absl::StatusOr<neural::StageResult> Trainer::TrainAttention(int epochs, absl::Time deadline) {
  attends_ = true;
  neural::Stage stage = StageOf("attention", encoder_.attention_parameters(), epochs, deadline);
  torch::optim::Adam optimizer(stage.parameters, kAdamRate);
  stage.run_epoch = [&] {
    return EncoderEpoch(optimizer, kAttentionEpochBatches * settings_.batch_queries, /*dropout=*/false,
                        deadline);
  };
  if (validate_) stage.validate = [&] { return validate_(*MakeScorer()); };
  ASSIGN_OR_RETURN(const neural::StageResult result, neural::RunStage(stage, observe_));
  // At its start, attention adds nothing but time.
  attends_ = result.epoch > 0;
  return result;
}

absl::StatusOr<neural::StageResult> Trainer::TrainBranches(int epochs, absl::Time deadline) {
  for (const torch::Tensor& parameter : encoder_.attention_parameters()) parameter.requires_grad_(false);
  branches_.emplace(settings_.width, device_);
  neural::Stage stage = StageOf("branches", branches_->parameters(), epochs, deadline);
  torch::optim::Adam optimizer(stage.parameters, kAdamRate);
  stage.run_epoch = [&] { return BranchEpoch(optimizer); };
  if (validate_) {
    stage.validate = [&, frozen = encoder_.Freeze(attends_)] { return validate_(*MakeScorer(frozen)); };
  }
  ASSIGN_OR_RETURN(const neural::StageResult result, neural::RunStage(stage, observe_));
  if (result.epoch == 0) branches_.reset();
  return result;
}

std::unique_ptr<NetworkScorer> Trainer::MakeScorer() const { return MakeScorer(encoder_.Freeze(attends_)); }

std::unique_ptr<NetworkScorer> Trainer::MakeScorer(Embeddings embeddings) const {
  std::optional<Branches> on_cpu;
  if (branches_) on_cpu = *Branches::FromTensors(branches_->ToTensors(), settings_.width);
  return std::make_unique<NetworkScorer>(std::move(embeddings), std::move(on_cpu), facts_);
}

}  // namespace tundish::link_prediction::kgtbrn
