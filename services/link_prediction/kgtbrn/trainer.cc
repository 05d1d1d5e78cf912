#include "services/link_prediction/kgtbrn/trainer.h"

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

Trainer::Trainer(const LinkData& data, const Settings& settings, uint64_t seed, Validator validate,
                 neural::EpochObserver observe)
    : settings_(settings),
      validate_(std::move(validate)),
      observe_(std::move(observe)),
      device_(neural::TrainingDevice()),
      entity_count_(data.seen),
      random_(seed),
      facts_(std::make_shared<TrainingFacts>(data)),
      batches_(data, *facts_, settings.sampled_entities, device_, random_),
      encoder_(data, settings, device_, random_),
      attends_(settings.joint_attention) {}

Trainer::Encoded Trainer::Encode(const Batch& batch, bool dropout) const {
  Encoded encoded{
      encoder_.Encode(batch.entities, batch.triples, {.attention = attends_, .dropout = dropout})};
  encoded.given = encoded.entities.index_select(0, batch.given);
  encoded.relations = encoder_.relations().index_select(0, batch.directed_relations);
  encoded.answers = encoded.entities.index_select(0, batch.answers);
  const torch::Tensor probes = AnswerProbe(encoded.given, encoded.relations);
  encoded.right_scores = (probes * encoded.answers).sum(1, true);
  encoded.wrong_scores = probes.mm(encoded.entities.slice(0, 0, batch.pool).t())
                             .flatten()
                             .index_fill(0, batch.not_wrong, kNoScore)
                             .view({-1, batch.pool});
  return encoded;
}

double Trainer::EncoderEpoch(torch::optim::Optimizer& optimizer, int queries, bool dropout) {
  const int steps = std::max(1, std::min(queries, batches_.query_count()) / settings_.batch_queries);
  double sum = 0;
  for (int step = 0; step < steps; ++step) {
    const Batch batch = batches_.Next(settings_.batch_queries, /*spare_known=*/false);
    const Encoded e = Encode(batch, dropout);
    // Each entity of a sampled pool stands for several.
    const double log_stands_for = std::log(static_cast<double>(entity_count_) / batch.pool);
    const torch::Tensor entity_loss =
        FirstColumnLoss(torch::cat({e.right_scores - log_stands_for, e.wrong_scores}, 1));
    const torch::Tensor relation_loss = torch::cross_entropy_loss(
        RelationProbe(e.given, e.answers).mm(encoder_.relations().t()), batch.directed_relations);
    const torch::Tensor penalty = CubedModuli(e.given) + CubedModuli(e.relations) + CubedModuli(e.answers);
    sum += Step(optimizer, entity_loss + settings_.relation_weight * relation_loss + settings_.n3 * penalty);
  }
  return sum / steps;
}

double Trainer::BranchEpoch(torch::optim::Optimizer& optimizer) {
  double sum = 0;
  int steps = 0;
  for (int done = 0; done < std::min(kBranchEpochQueries, batches_.query_count());
       done += settings_.batch_queries) {
    const Batch batch = batches_.Next(settings_.batch_queries, /*spare_known=*/true);
    const Encoded e = Encode(batch, /*dropout=*/false);
    const torch::Tensor negatives = ChooseNegatives(e.wrong_scores);
    const torch::Tensor candidates = torch::cat({batch.answers.unsqueeze(1), negatives}, 1);
    const torch::Tensor complex = torch::cat({e.right_scores, e.wrong_scores.gather(1, negatives)}, 1);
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

absl::StatusOr<neural::StageResult> Trainer::TrainEmbeddings(std::string name, int epochs) {
  neural::Stage stage{std::move(name), encoder_.embedding_parameters(), epochs, settings_.patience};
  stage.latest_weight = kLatestEpochWeight;
  std::vector<torch::optim::OptimizerParamGroup> groups = {stage.parameters};
  if (attends_) {
    const std::vector<torch::Tensor> attention = encoder_.attention_parameters();
    stage.parameters.insert(stage.parameters.end(), attention.begin(), attention.end());
    groups.emplace_back(attention, std::make_unique<torch::optim::AdagradOptions>(kJointAttentionRate));
  }
  torch::optim::Adagrad optimizer(groups, kEmbeddingRate);
  stage.run_epoch = [&] { return EncoderEpoch(optimizer, settings_.max_epoch_queries, /*dropout=*/true); };
  if (validate_) stage.validate = [&] { return validate_(*MakeScorer()); };
  auto result = neural::RunStage(stage, observe_);
  optimizer.zero_grad();
  for (const torch::Tensor& parameter : stage.parameters) parameter.requires_grad_(false);
  return result;
}

absl::StatusOr<neural::StageResult> Trainer::TrainAttention(std::string name, int epochs) {
  attends_ = true;
  neural::Stage stage{std::move(name), encoder_.attention_parameters(), epochs, kRefiningPatience, true};
  torch::optim::Adam optimizer(stage.parameters, kAdamRate);
  stage.run_epoch = [&] {
    return EncoderEpoch(optimizer, kAttentionEpochBatches * settings_.batch_queries, /*dropout=*/false);
  };
  if (validate_) stage.validate = [&] { return validate_(*MakeScorer()); };
  ASSIGN_OR_RETURN(const neural::StageResult result, neural::RunStage(stage, observe_));
  // At its start, attention adds nothing but time.
  attends_ = result.epoch > 0;
  return result;
}

absl::StatusOr<neural::StageResult> Trainer::TrainBranches(std::string name, int epochs) {
  for (const torch::Tensor& parameter : encoder_.attention_parameters()) parameter.requires_grad_(false);
  branches_.emplace(settings_.width, device_);
  neural::Stage stage{std::move(name), branches_->parameters(), epochs, kRefiningPatience, true};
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
