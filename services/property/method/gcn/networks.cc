#include "services/property/method/gcn/networks.h"

#include <numbers>
#include <numeric>

#include "common/base/status.h"
#include "common/learning/splits.h"
#include "services/property/method/gcn/forward_pass.h"

namespace tundish::property::gcn {
namespace {

using learning::Rows;

constexpr int kDropoutStarts = 1 << 13;
constexpr double kWarmUpShare = 0.1;

double ShareOfRate(double done) {
  if (done < kWarmUpShare) return done / kWarmUpShare;
  return (1 + std::cos(std::numbers::pi * (done - kWarmUpShare) / (1 - kWarmUpShare))) / 2;
}

std::vector<Rows> RowsByCluster(std::span<const int> clusters, int count) {
  std::vector<Rows> rows(count);
  for (int row = 0; row < clusters.size(); ++row) rows[clusters[row]].push_back(row);
  return rows;
}

absl::StatusOr<Floats> Descend(const Problem& problem, Floats weights, Rows rows, const Recipe& recipe,
                               std::mt19937& random, const neural::EpochObserver& observe) {
  const auto optimiser =
      (TrainingDeviceName() == "cpu" ? FusedOptimiser : TorchOptimiser)(problem, std::move(weights));
  const size_t batches = (rows.size() + recipe.batch_rows - 1) / recipe.batch_rows;
  std::vector<int> dropout_starts;
  for (int epoch = 0; epoch < recipe.epochs; ++epoch) {
    std::ranges::shuffle(rows, random);
    double mean_loss = 0;
    for (size_t batch = 0; batch < batches; ++batch) {
      const std::span<int> these(rows.begin() + batch * rows.size() / batches,
                                 rows.begin() + (batch + 1) * rows.size() / batches);
      std::ranges::sort(these, {}, [&](int row) { return problem.examples.clusters[row]; });
      dropout_starts.resize(these.size());
      for (int& start : dropout_starts) start = random() % kDropoutStarts;
      const double done = (epoch + (batch + 0.5) / batches) / recipe.epochs;
      ASSIGN_OR_RETURN(const double loss,
                       optimiser->Step({these, dropout_starts}, recipe.rate * ShareOfRate(done)));
      mean_loss += loss / batches;
    }
    if (!std::isfinite(mean_loss))
      return absl::InternalError(absl::StrCat("training diverged in epoch ", epoch + 1));
    if (observe) observe({"shared network", epoch + 1, recipe.epochs, mean_loss});
  }
  return optimiser->Weights();
}

}  // namespace

absl::StatusOr<Networks> Networks::Fit(const Examples& examples, std::span<const Graph> graphs,
                                       const Recipe& recipe, uint32_t seed,
                                       const neural::EpochObserver& observe) {
  Networks networks{Design::Fit(examples.x, recipe.bins, graphs)};
  std::mt19937 random(seed);
  Floats dropout(kDropoutStarts + kHidden);
  std::bernoulli_distribution dropped(recipe.dropout);
  for (float& factor : dropout) factor = dropped(random) ? 0 : 1 / (1 - recipe.dropout);
  const Problem problem{networks.design, examples, dropout, recipe.loss_beta, recipe.weight_decay};

  Rows all(examples.x.rows());
  std::iota(all.begin(), all.end(), 0);
  ASSIGN_OR_RETURN(const Floats shared, Descend(problem, StartingWeights(networks.design.layout, random()),
                                                std::move(all), recipe, random, observe));
  Recipe tuning = recipe;
  tuning.epochs = recipe.tuning_epochs;
  tuning.rate /= 10;
  for (Rows& rows : RowsByCluster(examples.clusters, graphs.size())) {
    Floats& weights = networks.weights.emplace_back(shared);
    if (graphs.size() == 1 || rows.size() < kLeastTuningRows) continue;
    ASSIGN_OR_RETURN(weights, Descend(problem, shared, std::move(rows), tuning, random, nullptr));
  }
  return networks;
}

Vector Networks::Predict(const Matrix& x, std::span<const int> clusters) const {
  const int count = design.adjacencies.size();
  const std::vector<Rows> by_cluster = RowsByCluster(clusters, count);
  ForwardPass pass(design, std::min<int>(x.rows(), kChunkRows));
  Vector sums = Vector::Zero(x.rows());
  for (int network = 0; network < weights.size(); ++network) {
    for (std::span<const int> left = by_cluster[network % count]; !left.empty();) {
      const std::span<const int> rows = left.first(std::min<size_t>(left.size(), kChunkRows));
      pass.Run(weights[network], network % count, x, rows);
      for (int i = 0; i < rows.size(); ++i) sums[rows[i]] += pass.outputs[i];
      left = left.subspan(rows.size());
    }
  }
  return sums * (static_cast<float>(count) / weights.size());
}

}  // namespace tundish::property::gcn
