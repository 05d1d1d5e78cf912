// The order of training.
#include "common/base/status.h"
#include "services/property/method/features.h"
#include "services/property/method/report.h"
#include "services/property/method/router.h"

namespace tundish::property {
namespace {

constexpr int kMostStoredErrorRows = 2000;
constexpr int kMostThreads = 8;
// Each thread holds a copy or two of the features.
constexpr int64_t kCellsForAllThreads = 80'000'000;

// Runs one target's tasks, and passes their progress and epochs on from the thread that called Train.
class Watcher {
 public:
  Watcher(const TrainingOptions& options, const TargetData& data)
      : options_(options),
        data_(data),
        threads_(std::clamp<int>(
            std::min<int64_t>(std::thread::hardware_concurrency(), kCellsForAllThreads / data.coils.x.size()),
            1, kMostThreads)) {}

  // Each of the runner's calls takes `share` of the target's time.
  TaskRunner Stage(std::string_view name, double share) {
    return [this, name, share](std::span<const learning::Task> tasks) {
      const double start = std::exchange(done_, done_ + share);
      const std::vector<std::string>& targets = data_.coils.set.targets;
      const std::string stage = absl::StrCat(name, " for ", targets[data_.target]);
      return learning::RunTasks(tasks, threads_, [&](double done) {
        for (const neural::EpochReport& epoch : TakeEpochs()) options_.epoch(epoch);
        options_.progress((data_.target + start + share * done) / targets.size(), stage);
      });
    };
  }

  // From any thread.
  void AddEpoch(neural::EpochReport epoch) {
    epoch.stage = data_.coils.set.targets[data_.target];
    const std::scoped_lock lock(mutex_);
    epochs_.push_back(epoch);
  }

 private:
  std::vector<neural::EpochReport> TakeEpochs() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(epochs_, {});
  }

  const TrainingOptions& options_;
  const TargetData& data_;
  int threads_;
  double done_ = 0;
  std::mutex mutex_;
  std::vector<neural::EpochReport> epochs_;
};

absl::Status CheckEnough(const TargetData& data) {
  const std::vector<int> groups = learning::Take(data.coils.set.groups, data.rows);
  const size_t count = absl::flat_hash_set<int>(groups.begin(), groups.end()).size();
  if (data.rows.size() >= kMinTrainingRows && count >= kMinTrainingGroups) return absl::OkStatus();
  return InvalidArgument(Quoted(data.coils.set.targets[data.target]), " has ", data.rows.size(),
                         " results from ", count, " groups; training needs ", kMinTrainingRows, " from ",
                         kMinTrainingGroups);
}

std::string InWords(const Presets& presets, Method method) {
  const gcn::Recipe& network = presets.network;
  std::string words = absl::StrFormat(
      "networks: %d a cluster, %d bins, %d + %d epochs, batch %d, rate %.3g, decay %.2g, dropout %.2g",
      presets.seeds, network.bins, network.epochs, network.tuning_epochs, network.batch_rows, network.rate,
      network.weight_decay, network.dropout);
  if (method == Method::kBlend) {
    absl::StrAppendFormat(&words, "; LightGBM: %d rounds, %d leaves; extra trees: %d, leaves of %d or more",
                          presets.boosting.rounds, presets.boosting.leaves, presets.extra_trees.trees,
                          presets.extra_trees.least_leaf_rows);
  }
  return words;
}

// Adds to `model` and `trained`, and fills the target's column of `errors`, which is [rows, targets].
absl::Status TrainTarget(const TargetData& data, const TrainingOptions& options, saved::Regressor& model,
                         Matrix& errors, Trained& trained) {
  const uint32_t seed = options.seed;
  Watcher watcher(options, data);
  const Validation validation(data, seed);
  absl::StatusOr<Ranking> ranking;
  const learning::Task rank = [&] { return (ranking = RankFeatures(data, validation, seed)).status(); };
  RETURN_IF_ERROR(watcher.Stage("ranking inputs", 0.04)({&rank, 1}));
  ASSIGN_OR_RETURN(const Selection selection,
                   SelectNetwork(data, validation, *ranking, seed, watcher.Stage("choosing graphs", 0.08)));
  const Presets presets = PresetsFor(data.rows.size(), ranking->noise);
  ASSIGN_OR_RETURN(const Fitted fitted,
                   FitMembers(data, selection, presets, options.method, seed, watcher.Stage("fitting", 0.78),
                              [&](const neural::EpochReport& epoch) { watcher.AddEpoch(epoch); }));
  ASSIGN_OR_RETURN(const Calibration calibration, Calibrate(data, fitted.held_out, *ranking, seed));

  saved::Target& target = *model.add_targets();
  *target.mutable_scale() = data.scale;
  fitted.members.Save(target);
  target.mutable_weights()->Assign(calibration.weights.begin(), calibration.weights.end());
  *target.mutable_spread() = calibration.spread;
  target.set_quantile(calibration.quantile);
  errors(fitted.held_out.rows, data.target) = calibration.errors;

  const std::string& name = data.coils.set.targets[data.target];
  trained.targets.push_back(ReportTarget(data, *ranking, selection, fitted.held_out, calibration, seed));
  trained.settings[absl::StrCat("recipe for ", name)] = InWords(presets, options.method);
  if (fitted.held_out.rows.size() < data.rows.size()) {
    trained.notes.push_back(absl::StrCat(name, " is scored on ", fitted.held_out.rows.size(), " of its ",
                                         data.rows.size(), " rows, from ", fitted.held_out.folds, " of ",
                                         kFolds, " folds."));
  }
  return absl::OkStatus();
}

// A sample of the rows, with a share for each target however few results it has.
void KeepErrors(const Matrix& errors, uint32_t seed, saved::Regressor& model) {
  std::set<int> kept;
  for (int target = 0; target < errors.cols(); ++target) {
    Rows unused;
    int wanted = kMostStoredErrorRows;
    for (int row = 0; row < errors.rows(); ++row) {
      if (std::isnan(errors(row, target))) continue;
      kept.contains(row) ? void(--wanted) : unused.push_back(row);
    }
    for (const int row : learning::SampleOf(unused, std::max(wanted, 0), seed)) kept.insert(row);
  }
  for (const int row : kept) model.mutable_errors()->Add(&errors(row, 0), &errors(row, 0) + errors.cols());
}

}  // namespace

absl::StatusOr<Trained> Train(const TrainingSet& set, const TrainingOptions& options) {
  if (set.inputs.empty() || set.targets.empty() || set.x.rows() == 0)
    return InvalidArgument("training needs rows, an input and a target");
  options.progress(0, "clustering");
  saved::Regressor model;
  *model.mutable_features() = FitFeatures(set);
  Coils coils{set, DescribeFeatures(model.features(), set), ComputeFeatures(model.features(), set.x)};
  Routing routing = FitRouter(set, coils.x, options.seed);
  *model.mutable_router() = routing.router;
  coils.clusters = std::move(routing.clusters);
  coils.cluster_count = ClusterCount(routing.router);

  Trained trained{.router = routing.report,
                  .settings = {{"method", options.method == Method::kBlend ? "blend" : "gcn"}},
                  .notes = MetallurgyNotes(model.features(), coils.x),
                  .device = gcn::TrainingDeviceName()};
  trained.notes.emplace_back(
      "The networks' inputs, graphs and recipe were chosen on the first of the scored folds, which flatters "
      "the "
      "scores a little. Each score's blending weights and interval came from other folds.");
  Matrix errors = Matrix::Constant(set.y.rows(), set.y.cols(), std::nanf(""));
  for (int target = 0; target < set.targets.size(); ++target) {
    const TargetData data(coils, target, options.seed);
    RETURN_IF_ERROR(CheckEnough(data));
    RETURN_IF_ERROR(TrainTarget(data, options, model, errors, trained));
  }
  KeepErrors(errors, options.seed, model);
  trained.bytes = model.SerializeAsString();
  options.progress(1, "done");
  return trained;
}

}  // namespace tundish::property
