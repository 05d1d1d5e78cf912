#include "services/route/method/practice.h"

namespace tundish::route {
namespace {

using Eigen::placeholders::all;

double MeanLogLoss(const Matrix& chances, std::span<const int> taken) {
  double loss = 0;
  for (size_t row = 0; row < taken.size(); ++row) loss -= std::log(chances(row, taken[row]) + 1e-9);
  return loss / taken.size();
}

learning::Logistic FitOn(const Choices& choices, const Rows& rows, double penalty) {
  const Rows sample = learning::SampleOf(rows, 20'000, 0);
  return learning::FitLogistic(choices.x(sample, all), learning::Take(choices.taken, sample), choices.routes,
                               {.penalty = penalty});
}

// The greatest chance, up to 5 %, below which at most one unit in a hundred took the route.
float LeastChance(const Choices& choices, const Matrix& chances, int route) {
  std::vector<std::pair<float, bool>> units;
  for (int row = 0; row < chances.rows(); ++row) {
    if (chances(row, route) < 0.05F) units.emplace_back(chances(row, route), choices.taken[row] == route);
  }
  std::ranges::sort(units);
  // With fewer units, that none took it says little.
  const size_t enough = std::min<size_t>(50, chances.rows() / 10);
  const double rate = std::min(0.01, 0.1 * std::ranges::count(choices.taken, route) / chances.rows());
  float least = 0;
  for (size_t i = 0, took = 0; i < units.size(); ++i) {
    took += units[i].second ? 1 : 0;
    if (i >= enough && took <= rate * i) least = units[i].first;
  }
  return least;
}

void FindLimits(const Choices& choices, Practice& practice) {
  const Matrix& x = choices.x;
  practice.lowest.setConstant(choices.routes, x.cols(), -INFINITY);
  practice.highest.setConstant(choices.routes, x.cols(), INFINITY);
  for (int route = 0; route < choices.routes; ++route) {
    const Matrix carried = x(choices.RowsOn(route), all);
    const double many = std::max(std::min(80.0, 0.1 * x.rows()), 5.0 / practice.shares[route]);
    for (int c = 0; c < x.cols() && carried.rows() > 0; ++c) {
      const float lowest = carried.col(c).minCoeff(), highest = carried.col(c).maxCoeff();
      if ((x.col(c).array() < lowest).count() >= many) practice.lowest(route, c) = lowest;
      if ((x.col(c).array() > highest).count() >= many) practice.highest(route, c) = highest;
    }
  }
}

}  // namespace

Practice Practice::Fit(const Choices& choices, std::span<const int> folds, Matrix& held_out) {
  const int units = choices.x.rows();
  Practice practice{.shares = Eigen::RowVectorXf::Zero(choices.routes)};
  for (const int route : choices.taken) ++practice.shares[route];
  practice.shares /= units;

  double least_loss = INFINITY, best_penalty = 0;
  float best_at_random = 0;
  // From the simplest, and a finer fit has to be better by more than luck.
  for (const double penalty : {1e9, 100.0, 10.0, 1.0}) {
    Matrix probabilities(units, choices.routes);
    for (int fold = 0; fold <= std::ranges::max(folds); ++fold) {
      const learning::Split parts = learning::HoldOut(folds, fold);
      probabilities(parts.held_out, all) =
          FitOn(choices, parts.train, penalty).Probabilities(choices.x(parts.held_out, all));
    }
    for (const float at_random : {0.0F, 0.03F, 0.1F, 0.2F}) {
      practice.at_random = at_random;
      Matrix chances = practice.Smoothed(probabilities);
      const double loss = MeanLogLoss(chances, choices.taken);
      if (loss > least_loss - 1.0 / units) continue;
      std::tie(least_loss, best_penalty, best_at_random) = std::tie(loss, penalty, at_random);
      held_out = std::move(chances);
    }
  }
  practice.at_random = best_at_random;
  practice.model = FitOn(choices, learning::SampleRows(units, units, 0), best_penalty);
  practice.least_chance.resize(choices.routes);
  for (int route = 0; route < choices.routes; ++route)
    practice.least_chance[route] = LeastChance(choices, held_out, route);
  FindLimits(choices, practice);
  return practice;
}

int Practice::Objection(const float* x, int route, float chance) const {
  for (int c = 0; c < lowest.cols(); ++c) {
    if (x[c] < lowest(route, c) || x[c] > highest(route, c)) return c;
  }
  return chance < least_chance[route] ? kHardlyEver : kCarried;
}

}  // namespace tundish::route
