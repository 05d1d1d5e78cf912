#include "services/property/method/cross_validation.h"

#include "common/base/status.h"

namespace tundish::property {
namespace {

// More folds would add time, and little to the weights, intervals and scores.
constexpr int kEnoughHeldOutRows = 10'000;
constexpr int kMostRowsOfAFold = 30'000;

// Some rows to learn from, and what becomes of them.
struct Fit {
  Rows seen;
  Categories categories;
  std::vector<std::optional<gcn::Networks>> by_seed;
  std::vector<learning::Forest> forests;
  Rows held_out;

  Members Assemble(const Selection& selection) && {
    Members members{std::move(categories), selection.columns, *std::move(by_seed[0]), std::move(forests)};
    for (auto& networks : std::span(by_seed).subspan(1))
      std::ranges::move(networks->weights, std::back_inserter(members.networks.weights));
    return members;
  }
};

HeldOut PredictFolds(const TargetData& data, const Selection& selection, std::span<Fit> folds) {
  HeldOut held_out{.folds = static_cast<int>(folds.size())};
  for (Fit& fold : folds) {
    const Rows rows = fold.held_out;
    held_out.rows.insert(held_out.rows.end(), rows.begin(), rows.end());
    held_out.baseline.conservativeResize(held_out.rows.size());
    held_out.baseline.tail(rows.size()).setConstant(data.Measured(fold.seen).cast<double>().mean());
    const Matrix predicted = std::move(fold).Assemble(selection).Predict(
        data.coils.x(rows, Eigen::placeholders::all), learning::Take(data.coils.clusters, rows));
    held_out.predicted.conservativeResize(held_out.rows.size(), predicted.cols());
    held_out.predicted.bottomRows(rows.size()) = predicted;
  }
  return held_out;
}

}  // namespace

absl::StatusOr<Fitted> FitMembers(const TargetData& data, const Selection& selection, const Presets& presets,
                                  Method method, uint32_t seed, const TaskRunner& run,
                                  const neural::EpochObserver& observe) {
  // The first is served.
  std::vector<Fit> fits = {{.seen = data.rows}};
  for (int fold = 0, held_out = 0; fold < kFolds && held_out < kEnoughHeldOutRows; ++fold) {
    learning::Split split = data.SplitAt(fold);
    held_out += split.held_out.size();
    fits.push_back({.seen = std::move(split.train),
                    .held_out = learning::SampleOf(split.held_out, kMostRowsOfAFold, seed)});
  }

  // Each task copies its rows when it starts, so that only those of running tasks take memory.
  std::mt19937 seeds(seed);
  std::vector<learning::Task> tasks;
  for (Fit& fit : fits) {
    fit.categories = data.FitCategories(fit.seen);
    fit.by_seed.resize(fit.held_out.empty() ? presets.seeds : 1);
    for (auto& networks : fit.by_seed) {
      tasks.emplace_back([&, own_seed = seeds(), watched = tasks.empty()]() -> absl::Status {
        const gcn::Examples examples =
            OnlyColumns(data.ExamplesOf(fit.seen, fit.categories), selection.columns);
        ASSIGN_OR_RETURN(networks, gcn::Networks::Fit(examples, selection.graphs, presets.network, own_seed,
                                                      watched ? observe : nullptr));
        return absl::OkStatus();
      });
    }
  }
  const auto add_forest = [&](Fit& fit, auto options, auto grow, int columns) {
    options.seed = seeds();
    tasks.emplace_back([&, options, grow, columns, place = fit.forests.size()]() -> absl::Status {
      gcn::Examples examples = data.ExamplesOf(fit.seen, fit.categories);
      examples.x.conservativeResize(Eigen::NoChange, columns);
      ASSIGN_OR_RETURN(fit.forests[place], grow(examples.x, examples.y, options));
      return absl::OkStatus();
    });
    fit.forests.emplace_back();
  };
  if (method == Method::kBlend) {
    for (Fit& fit : fits) {
      add_forest(fit, presets.boosting, learning::FitBoosting, data.coils.x.cols());
      // Splitting at random, they would count the elements again in the computed variables.
      add_forest(fit, presets.extra_trees, learning::FitExtraTrees, data.coils.set.x.cols());
    }
  }
  RETURN_IF_ERROR(run(tasks));
  return Fitted{std::move(fits[0]).Assemble(selection),
                PredictFolds(data, selection, std::span(fits).subspan(1))};
}

}  // namespace tundish::property
