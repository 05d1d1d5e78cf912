#include "common/rules/mining/judge_training.h"

#include <random>

#include "common/base/status.h"
#include "common/learning/parallel.h"
#include "common/links/ranking.h"

namespace tundish::rules {
namespace {

using learning::Matrix;
using learning::Vector;

constexpr int kFolds = 4;

constexpr int kBatch = 16;
// With fewer trials that have their answer, the judge stays untrained.
constexpr size_t kLeastTrials = 40;

// Training sees each feature with a standard deviation of 1, about the mean.
struct Scale {
  static Scale Of(std::span<const Trial> trials, int features) {
    Eigen::RowVectorXd sum = Eigen::RowVectorXd::Zero(features), squares = sum;
    double rows = 0;
    for (const Trial& trial : trials) {
      if (trial.answer < 0) continue;
      sum += trial.features.colwise().sum().cast<double>();
      squares += trial.features.colwise().squaredNorm().cast<double>();
      rows += trial.features.rows();
    }
    const Eigen::RowVectorXd mean = sum / rows;
    return {mean.cast<float>(), (squares / rows - mean.cwiseAbs2()).array().max(0.04).rsqrt().cast<float>()};
  }

  Matrix Apply(const Matrix& features) const { return (features.rowwise() - mean) * factor.asDiagonal(); }

  // The same judge for features as they are.
  Judge Undo(Judge judge) const {
    judge.linear = judge.linear.cwiseProduct(factor.transpose());
    judge.hidden = factor.asDiagonal() * judge.hidden;
    judge.bias -= (mean * judge.hidden).transpose();
    return judge;
  }

  Eigen::RowVectorXf mean, factor;
};

Judge Zeros(int features, int units) {
  return {Vector::Zero(features), Matrix::Zero(features, units), Vector::Zero(units), Vector::Zero(units)};
}

// Of the cross-entropy of a softmax over the shortlist.
void AddGradient(const Judge& judge, const Matrix& x, int answer, Judge& gradient) {
  const Matrix active = ((x * judge.hidden).rowwise() + judge.bias.transpose()).cwiseMax(0);
  Vector pull = x * judge.linear + active * judge.output;
  pull = (pull.array() - learning::LogSumExp(pull)).max(-30).exp();
  pull[answer] -= 1;
  const Matrix inner = (active.array() > 0).select(pull * judge.output.transpose(), 0);
  gradient.linear.noalias() += x.transpose() * pull;
  gradient.hidden.noalias() += x.transpose() * inner;
  gradient.bias += inner.colwise().sum().transpose();
  gradient.output.noalias() += active.transpose() * pull;
}

class Adam {
 public:
  explicit Adam(const Judge& zeros) : mean_(zeros), square_(zeros) {}

  void Step(Judge& judge, const Judge& gradient, float rate) {
    ++steps_;
    const float unbias = std::sqrt(1 - std::pow(0.999F, steps_)) / (1 - std::pow(0.9F, steps_));
    const auto update = [&](auto part) {
      auto mean = (mean_.*part).array(), square = (square_.*part).array();
      mean = 0.9F * mean + 0.1F * (gradient.*part).array();
      square = 0.999F * square + 0.001F * (gradient.*part).array().square();
      (judge.*part).array() -= rate * unbias * mean / (square.sqrt() + 1e-3F);
    };
    update(&Judge::hidden);
    for (const auto part : {&Judge::linear, &Judge::bias, &Judge::output}) update(part);
  }

 private:
  Judge mean_, square_;
  float steps_ = 0;
};

double Loss(const Judge& judge, std::span<const Trial* const> trials) {
  double loss = 0;
  for (const Trial* const trial : trials) {
    const Vector scores = judge.Score(trial->features);
    loss += learning::LogSumExp(scores) - scores[trial->answer];
  }
  return loss;
}

Judge Fit(std::vector<const Trial*> train, std::span<const Trial* const> held_out, const Scale& scale,
          const JudgeOptions& options, int fold) {
  const Judge zeros = Zeros(options.start.linear.size(), options.units);
  std::mt19937 random(options.seed + fold);
  std::normal_distribution<float> normal(0, 1 / std::sqrt(zeros.linear.size()));
  Judge judge = zeros;
  judge.linear = options.start.linear.cwiseQuotient(scale.factor.transpose());
  for (float& weight : judge.hidden.reshaped()) weight = normal(random);
  Judge best = scale.Undo(judge);
  double least = Loss(best, held_out);
  Adam adam(zeros);
  for (int epoch = 0; epoch < options.epochs && (epoch == 0 || absl::Now() < options.deadline); ++epoch) {
    std::ranges::shuffle(train, random);
    for (size_t first = 0; first < train.size(); first += kBatch) {
      Judge gradient = zeros;
      for (size_t i = first; i < std::min(train.size(), first + kBatch); ++i)
        AddGradient(judge, scale.Apply(train[i]->features), train[i]->answer, gradient);
      adam.Step(judge, gradient, options.rate * (options.epochs - epoch) / options.epochs);
    }
    const Judge now = scale.Undo(judge);
    if (const double loss = Loss(now, held_out); loss < least) std::tie(best, least) = std::pair(now, loss);
  }
  return best;
}

Judge MeanOf(std::span<const Judge> judges) {
  const int units = judges[0].bias.size();
  Judge mean = Zeros(judges[0].linear.size(), judges.size() * units);
  for (size_t i = 0; i < judges.size(); ++i) {
    mean.linear += judges[i].linear / judges.size();
    mean.hidden.middleCols(i * units, units) = judges[i].hidden;
    mean.bias.segment(i * units, units) = judges[i].bias;
    mean.output.segment(i * units, units) = judges[i].output / judges.size();
  }
  return mean;
}

}  // namespace

absl::StatusOr<Trial> TrialOf(const Reasoner::Shortlist& list, std::span<float> scores, int32_t answer,
                              std::span<const int32_t> answers) {
  Trial trial;
  std::vector<int> rows;
  for (int row = 0; row < list.entities.size(); ++row) {
    scores[list.entities[row]] = 0;
    if (list.entities[row] == answer) trial.answer = rows.size();
    if (list.entities[row] == answer || !std::ranges::binary_search(answers, list.entities[row]))
      rows.push_back(row);
  }
  trial.features = list.features(rows, Eigen::placeholders::all);
  if (trial.answer < 0) {
    ASSIGN_OR_RETURN(trial.rank, links::FilteredRank(scores, answer, answers));
  }
  return trial;
}

absl::StatusOr<std::vector<Trial>> HoldTrials(const Reasoner& reasoner,
                                              std::span<const links::Triple> triples,
                                              const links::AnswerIndex& known) {
  std::vector<Trial> trials(2 * triples.size());
  RETURN_IF_ERROR(learning::ForEach(trials.size(), [&](size_t i) -> absl::Status {
    const links::Query query = triples[i / 2].Ask(i % 2 == 1);
    thread_local std::vector<float> scores;
    const Reasoner::Shortlist list = reasoner.Consider(query, scores);
    ASSIGN_OR_RETURN(trials[i],
                     TrialOf(list, scores, triples[i / 2].Answer(query.wants_head), known.AnswersTo(query)));
    return absl::OkStatus();
  }));
  return trials;
}

double RankOf(const Trial& trial, const Vector& scores) {
  if (trial.answer < 0) return trial.rank;
  const float own = scores[trial.answer];
  return (scores.array() > own).count() + ((scores.array() == own).count() + 1) / 2.0;
}

absl::StatusOr<TrainedJudge> TrainJudge(std::span<const Trial> trials, const JudgeOptions& options) {
  // A triple's two trials stay together.
  const auto fold_of = [](size_t trial) { return trial / 2 % kFolds; };
  const std::span<const Trial> lessons = trials.first(std::min(trials.size(), options.most_trials));
  std::vector<Judge> judges(kFolds, options.start);
  TrainedJudge trained{options.start};
  if (std::ranges::count_if(lessons, [](const Trial& trial) { return trial.answer >= 0; }) >= kLeastTrials) {
    const Scale scale = Scale::Of(lessons, options.start.linear.size());
    RETURN_IF_ERROR(learning::ForEach(kFolds, [&](size_t fold) {
      std::vector<const Trial*> train, held_out;
      for (size_t i = 0; i < lessons.size(); ++i) {
        if (lessons[i].answer >= 0) (fold_of(i) == fold ? held_out : train).push_back(&lessons[i]);
      }
      judges[fold] = Fit(std::move(train), held_out, scale, options, fold);
      return absl::OkStatus();
    }));
    trained.judge = MeanOf(judges);
  }
  for (size_t i = 0; i < trials.size(); ++i) {
    trained.scores.push_back(judges[fold_of(i)].Score(trials[i].features));
    trained.ranks.push_back(RankOf(trials[i], trained.scores.back()));
  }
  return trained;
}

}  // namespace tundish::rules
