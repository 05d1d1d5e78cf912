#include "services/diagnosis/failure/training.h"

#include <numeric>

#include "common/base/status.h"
#include "common/learning/boosting.h"
#include "common/learning/linear.h"
#include "common/learning/parallel.h"
#include "common/learning/splits.h"
#include "services/diagnosis/failure/sensors.h"
#include "services/diagnosis/failure/survival.h"

namespace tundish::diagnosis::failure {
namespace {

using learning::Matrix;
using learning::Rows;
using learning::Take;
using learning::Vector;

constexpr int kFolds = 5;
constexpr double kMostRows = 100'000;

struct Examples {
  Matrix x;
  std::vector<Fate> fates;
  std::vector<int> folds;
  // Those whose filter has run from the start of the life. Only they are scored.
  Rows whole;
  // Those whose filter has settled, and the others. Each kind has its own curves.
  Rows settled, early;
};

bool TimeIsAge(const Prepared& prepared) {
  int firsts = 0, from_new = 0;
  for (const Life& life : prepared.lives) {
    firsts += !life.after_repair;
    from_new +=
        !life.after_repair && life.start >= 0 && life.start <= prepared.usual_life / 10 + prepared.step;
  }
  return !prepared.readings.dated && from_new >= 0.9 * firsts;
}

Examples ExamplesOf(const Prepared& prepared, const stored::Model& model) {
  const int sensors = model.sensors().sensors_size(), width = 2 * sensors + kOtherFeatures;
  const uint32_t seed = prepared.card.settings().seed();
  std::mt19937 random(seed);
  std::bernoulli_distribution is_taken(std::min(1.0, kMostRows / prepared.card.rows_used()));
  const size_t settling = model.sensors().settling();
  Examples examples;
  std::vector<float> features;
  std::vector<double> values;
  std::vector<int> groups;
  for (int l = 0, group = 0; l < prepared.lives.size(); ++l) {
    const Life& life = prepared.lives[l];
    // A machine's lives stay in one fold, unless there are too few machines for that.
    group += l > 0 && (life.machine != prepared.lives[l - 1].machine || prepared.card.machines() < kFolds);
    const auto add = [&](std::span<const int> rows, bool whole) {
      Condition condition(sensors);
      condition.after_repair = life.after_repair;
      for (const int row : rows) {
        prepared.readings.Values(row, values);
        Advance(model.sensors(), prepared.readings.rows[row].time, values, condition);
        if (!is_taken(random)) continue;
        features.resize(features.size() + width);
        Describe(model.sensors(), condition, model.time_is_age(), &features[features.size() - width]);
        (condition.readings > settling ? examples.settled : examples.early).push_back(groups.size());
        if (whole) examples.whole.push_back(groups.size());
        examples.fates.push_back({life.end - condition.time, life.failed});
        groups.push_back(group);
      }
    };
    add(life.rows, true);
    // A machine may start reporting in the middle of its life, when its filter knows no slope yet.
    for (size_t begin = 1 + random() % settling; begin < life.rows.size(); begin += 2 * settling)
      add(std::span(life.rows).subspan(begin, std::min(settling, life.rows.size() - begin)), false);
  }
  examples.x = Matrix::Map(features.data(), groups.size(), width);
  examples.folds = learning::GroupFolds(groups, kFolds, seed);
  return examples;
}

struct Scorer {
  std::vector<float> index;
  learning::Forest forest;
};

absl::StatusOr<Scorer> FitScorer(Matrix x, const Vector& y, uint32_t seed) {
  const int sensors = (x.cols() - kOtherFeatures) / 2;
  learning::NormalEquations equations(sensors);
  equations.Add(x.leftCols(sensors).rowwise() - x.leftCols(sensors).colwise().mean(), y.array() - y.mean());
  const Eigen::VectorXd weights = SolveRidge(equations, Eigen::VectorXd::Constant(sensors, 0.01 * x.rows()));
  Scorer scorer{{weights.begin(), weights.end()}};
  AddIndex(scorer.index, x);
  ASSIGN_OR_RETURN(scorer.forest,
                   learning::FitBoosting(x, y,
                                         {.rounds = 120,
                                          .rate = 0.08,
                                          .leaves = 15,
                                          .least_leaf_rows = std::clamp<int>(x.rows() / 300, 5, 200),
                                          .row_share = 1,
                                          .column_share = sensors > 8 ? 0.3 : 0.6,
                                          .seed = seed}));
  return scorer;
}

// Each row's score from the trees that had not seen its fold.
absl::StatusOr<Vector> HeldOutScores(const Examples& examples, const Vector& y, uint32_t seed) {
  Vector scores(y.size());
  RETURN_IF_ERROR(learning::ForEach(kFolds, [&](int fold) -> absl::Status {
    const auto [train, held_out] = learning::HoldOut(examples.folds, fold);
    if (held_out.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Scorer scorer,
                     FitScorer(examples.x(train, Eigen::placeholders::all), y(train), seed));
    Matrix x = examples.x(held_out, Eigen::placeholders::all);
    AddIndex(scorer.index, x);
    scores(held_out) = scorer.forest.Predict(x);
    return absl::OkStatus();
  }));
  return scores;
}

class Trainer {
 public:
  Trainer(const Prepared& prepared, const stored::Model& model)
      : prepared_(prepared),
        examples_(ExamplesOf(prepared, model)),
        offset_(std::max(prepared.step, prepared.usual_life / 20)),
        y_(examples_.fates.size()),
        scores_(Vector::Zero(y_.size())) {
    for (int i = 0; i < y_.size(); ++i) y_[i] = std::log(examples_.fates[i].remaining + offset_);
  }

  // A life that has not ended gets the target that the scores so far make likely, given how long it was seen
  // to last (Buckley and James). Then the rows are scored afresh.
  absl::Status Refine() {
    const stored::Survival survival = Curves(examples_.whole);
    for (int i = 0; i < y_.size(); ++i) {
      const Fate& fate = examples_.fates[i];
      if (!fate.failed) y_[i] = LifeCurve(survival, scores_[i]).MeanLogBeyond(fate.remaining, offset_);
    }
    ASSIGN_OR_RETURN(scores_, HeldOutScores(examples_, y_, seed()));
    return absl::OkStatus();
  }

  // A machine's age is often not known well, so it is an input only where it clearly helps.
  absl::StatusOr<bool> KeepAgeIfItHelps() {
    auto ages = examples_.x.col(examples_.x.cols() - kOtherFeatures + kAge);
    const Vector kept = ages;
    ages.setZero();
    ASSIGN_OR_RETURN(const Vector without, HeldOutScores(examples_, y_, seed()));
    const bool helps =
        (scores_ - y_)(examples_.whole).squaredNorm() < 0.95 * (without - y_)(examples_.whole).squaredNorm();
    helps ? void(ages = kept) : void(scores_ = without);
    return helps;
  }

  absl::Status Finish(stored::Model& model) const {
    ASSIGN_OR_RETURN(const Scorer scorer, FitScorer(examples_.x, y_, seed()));
    model.mutable_index()->Assign(scorer.index.begin(), scorer.index.end());
    model.set_forest(scorer.forest.Save());
    *model.mutable_survival() = Curves(examples_.settled);
    *model.mutable_early_survival() = Curves(examples_.early);
    std::vector<float> sorted = Take(scores_, examples_.whole);
    std::ranges::sort(sorted);
    model.set_failing_score(std::log(offset_));
    model.set_healthy_score(std::max<double>(learning::Quantile(sorted, 0.8), model.failing_score() + 0.1));
    return absl::OkStatus();
  }

  std::pair<double, double> Briers(double window) const {
    std::vector<double> all(y_.size());
    for (const Rows* rows : {&examples_.settled, &examples_.early}) {
      for (int fold = 0; fold < kFolds; ++fold) {
        const auto [train, held_out] = learning::HoldOut(Take(examples_.folds, *rows), fold);
        const stored::Survival survival = Curves(Take(*rows, train));
        for (const int i : Take(*rows, held_out))
          all[i] = LifeCurve(survival, scores_[i]).FailsWithin(window);
      }
    }
    const std::vector<Fate> fates = Take(examples_.fates, examples_.whole);
    const std::vector<double> probabilities = Take(all, examples_.whole);
    const double rate =
        LifeCurve(FitSurvival(std::vector<float>(fates.size()), fates, 1, 1), 0).FailsWithin(window);
    return {BrierScore(probabilities, fates, window),
            BrierScore(std::vector(fates.size(), rate), fates, window)};
  }

 private:
  uint32_t seed() const { return prepared_.card.settings().seed(); }

  // Rows of one life say much the same, so it is the number of failures that sets how finely they are told
  // apart.
  stored::Survival Curves(const Rows& rows) const {
    if (rows.empty()) return Curves(examples_.whole);
    const double error = std::sqrt((scores_ - y_).squaredNorm() / y_.size());
    const int failures = prepared_.card.failures();
    return FitSurvival(Take(scores_, rows), Take(examples_.fates, rows),
                       0.7 * error * std::pow(failures, -0.3), 0.5 / (failures + 1));
  }

  const Prepared& prepared_;
  Examples examples_;
  // The target is ln(remaining life + this), which weighs errors most near the end.
  const double offset_;
  Vector y_, scores_;
};

}  // namespace

absl::StatusOr<Trained> Train(const Prepared& prepared, const std::function<void(double)>& progress) {
  Trained trained;
  stored::Model& model = trained.model;
  model.set_card(prepared.card.SerializeAsString());
  *model.mutable_sensors() = FitSensors(prepared);
  model.set_dated(prepared.readings.dated);
  model.set_time_is_age(TimeIsAge(prepared));
  model.set_failure_marks_rows(prepared.failure_marks_rows);
  for (const Life& life : prepared.lives)
    model.set_longest_life(std::max(model.longest_life(), life.end - life.start));

  Trainer trainer(prepared, model);
  const int passes = prepared.card.still_running() > 0 ? 3 : 1;
  for (int pass = 0; pass < passes; ++pass) {
    RETURN_IF_ERROR(trainer.Refine());
    progress((pass + 1.0) / (passes + 1.3));
  }
  ASSIGN_OR_RETURN(const bool uses_age, trainer.KeepAgeIfItHelps());
  model.set_uses_age(uses_age);
  RETURN_IF_ERROR(trainer.Finish(model));
  for (const double window : prepared.card.windows())
    trained.briers.push_back(trainer.Briers(window * SecondsIn(prepared.card.time_unit())));
  return trained;
}

}  // namespace tundish::diagnosis::failure
