#include "services/property/design.h"

#include <algorithm>
#include <random>

#include "common/base/status.h"

namespace tundish::property {
namespace {

using Coil = Eigen::RowVectorXf;

constexpr int kRounds = 14;
constexpr int kTrialsARound = 240;
constexpr int kElites = 6;
// Finding the nearest past coil costs more than a prediction does.
constexpr int kNearnessChecks = 150;

struct Trial {
  Coil coil;
  double probability = 0;
  // Lower is better: first the trials that meet the goal, by their change; then the others, by how far they
  // miss.
  std::pair<bool, double> rank;
};

class Search {
 public:
  Search(const Regressor& regressor, const PastCoils& past, const Coil& planned, const DesignGoal& goal)
      : regressor_(regressor),
        past_(past),
        planned_(planned),
        goal_(goal),
        reach_(std::max(past.usual_distance(), past.Nearest(planned.data(), 1)[0].distance)) {}

  // One knob at a time, and the knobs as they were for the real coils that are otherwise most like this one.
  std::vector<Coil> Seeds() const {
    constexpr int kSteps = 24;
    std::vector<Coil> seeds = {planned_};
    for (const Knob& knob : goal_.knobs) {
      for (int step = 0; step <= kSteps; ++step)
        seeds.emplace_back(planned_)[knob.input] = std::lerp(knob.least, knob.most, 1.0F * step / kSteps);
    }
    Coil fixed = planned_;
    for (const Knob& knob : goal_.knobs) fixed[knob.input] = NAN;
    for (const PastCoils::Near& near : past_.Nearest(fixed.data(), 600)) {
      Coil& seed = seeds.emplace_back(planned_);
      for (const Knob& knob : goal_.knobs) {
        if (!std::isnan(past_.x()(near.coil, knob.input)))
          seed[knob.input] = past_.x()(near.coil, knob.input);
      }
    }
    return seeds;
  }

  // Each is an elite with some knobs moved back towards the plan, and some shaken.
  std::vector<Coil> Offspring(double shake) {
    std::uniform_real_distribution<float> uniform;
    std::normal_distribution<float> normal;
    std::vector<Coil> offspring;
    for (int i = 0; i < kTrialsARound; ++i) {
      Coil& coil = offspring.emplace_back(elites_[i % elites_.size()].coil);
      for (int moves = 1 + random_() % 3; moves > 0; --moves) {
        const Knob& knob = goal_.knobs[random_() % goal_.knobs.size()];
        const float choice = uniform(random_);
        float& value = coil[knob.input];
        value = choice < 0.5F ? value + shake * knob.range * normal(random_)
                              : std::lerp(value, planned_[knob.input],
                                          choice < 0.65F ? 1.0F : std::pow(uniform(random_), 3.0F));
      }
    }
    return offspring;
  }

  void Try(std::vector<Coil> coils) {
    Matrix x(coils.size(), planned_.size());
    for (size_t i = 0; i < coils.size(); ++i) {
      for (const Knob& knob : goal_.knobs) coils[i][knob.input] = Settable(knob, coils[i][knob.input]);
      x.row(i) = coils[i];
    }
    const Predictions predictions = regressor_.Predict(x);
    std::vector<Trial> trials;
    for (size_t i = 0; i < coils.size(); ++i) {
      const double probability = regressor_.ProbabilityWithin(predictions, i, goal_.bounds);
      const bool misses = probability < goal_.probability;
      trials.push_back(
          {coils[i], probability, {misses, misses ? -Margin(predictions, i) : Change(coils[i])}});
    }
    std::ranges::stable_sort(trials, {}, &Trial::rank);
    int checks = 0;
    for (const Trial& trial : trials) {
      if (checks == kNearnessChecks || (elites_.size() == kElites && trial.rank >= elites_.back().rank))
        break;
      if (std::ranges::find(elites_, trial.rank, &Trial::rank) != elites_.end()) continue;
      ++checks;
      if (past_.Nearest(trial.coil.data(), 1)[0].distance > reach_) continue;
      best_probability_ = std::max(best_probability_, trial.probability);
      elites_.insert(std::ranges::upper_bound(elites_, trial.rank, {}, &Trial::rank), trial);
      if (elites_.size() > kElites) elites_.pop_back();
    }
  }

  bool has_elites() const { return !elites_.empty(); }

  Design Result() const {
    return {has_elites() && !elites_[0].rank.first ? std::optional(elites_[0].coil) : std::nullopt,
            best_probability_};
  }

 private:
  // Within the knob's limits, and no finer than a plant can set it.
  float Settable(const Knob& knob, float value) const {
    const double step = std::pow(10, std::floor(std::log10(knob.range / 100.0)));
    return std::clamp<float>(value == planned_[knob.input] ? value : std::round(value / step) * step,
                             knob.least, knob.most);
  }

  double Change(const Coil& coil) const {
    double change = 0;
    for (const Knob& knob : goal_.knobs)
      change += std::abs(coil[knob.input] - planned_[knob.input]) / knob.range;
    return change;
  }

  // From the nearest limit, in expected errors. Unlike the probability, it shows the way when that is nearly
  // 0.
  double Margin(const Predictions& predictions, int row) const {
    double margin = INFINITY;
    for (size_t t = 0; t < goal_.bounds.size(); ++t) {
      const double value = predictions.value(row, t);
      margin = std::min(margin, std::min(value - goal_.bounds[t].minimum, goal_.bounds[t].maximum - value) /
                                    std::max(predictions.upper(row, t) - predictions.lower(row, t), 1e-20F));
    }
    return margin;
  }

  const Regressor& regressor_;
  const PastCoils& past_;
  const Coil& planned_;
  const DesignGoal& goal_;
  const float reach_;
  std::mt19937 random_{0};
  // Best first.
  std::vector<Trial> elites_;
  double best_probability_ = 0;
};

}  // namespace

absl::StatusOr<Design> FindDesign(const Call& call, const Regressor& regressor, const PastCoils& past,
                                  const Coil& planned, const DesignGoal& goal) {
  Search search(regressor, past, planned, goal);
  search.Try({planned});
  search.Try(search.Seeds());
  for (int round = 0; round < kRounds && search.has_elites(); ++round) {
    RETURN_IF_ERROR(call.CheckWanted());
    search.Try(search.Offspring(0.2 * std::pow(0.8, round)));
  }
  return search.Result();
}

}  // namespace tundish::property
