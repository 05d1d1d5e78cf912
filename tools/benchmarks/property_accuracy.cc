// Yield MAE on the supplied folds, with default settings. Nothing is chosen on these folds.
#include "common/base/status.h"
#include "common/learning/metrics.h"
#include "services/property/method/members.h"
#include "services/property/method/regressor.h"
#include "services/property/method/stored_model.pb.h"
#include "tests/services/property/method/reference_sets.h"
#include "tools/benchmarks/benchmark.h"

namespace tundish::bench {
namespace {

using property::Method;

constexpr int kSuppliedFolds = 5;

// In MPa, measured with Python's libraries on the same folds.
struct Reference {
  std::string name;
  double best_mae;
  // Of the plant sets.
  std::optional<double> lightgbm_mae;
};

const Reference references[] = {{"plate", 17.84, 18.12},
                                {"strip_galvanised", 6.77, 7.08},
                                {"strip_hot_rolled", 24.12, 25.91},
                                {"nims_low_alloy", 21.27},
                                {"high_strength", 76.76}};

struct Measured {
  double mae = 0, lightgbm_mae = 0, coverage = 0, seconds = 0;
};

// The same model with all the weight on its LightGBM.
absl::StatusOr<std::string> LightGbmAlone(std::string_view bytes) {
  property::saved::Regressor model;
  if (!model.ParseFromString(bytes)) return absl::DataLossError("the regressor is damaged");
  for (int i = 0; i < property::kMemberNames.size(); ++i)
    model.mutable_targets(0)->set_weights(i, property::kMemberNames[i] == "lightgbm");
  return model.SerializeAsString();
}

absl::StatusOr<property::Predictions> Predict(std::string_view bytes, const property::Matrix& x) {
  ASSIGN_OR_RETURN(const auto regressor, property::Regressor::Load(bytes));
  return regressor->Predict(x);
}

absl::StatusOr<Measured> CrossValidate(std::string_view name, Method method) {
  Measured sums;
  int rows = 0;
  for (int fold = 0; fold < kSuppliedFolds; ++fold) {
    ASSIGN_OR_RETURN(const test::HeldOutSet set, test::HoldOutFold(name, fold));
    absl::StatusOr<property::Trained> trained;
    ASSIGN_OR_RETURN(const double seconds,
                     Seconds([&] { return (trained = Train(set.train, {.method = method})).status(); }));
    ASSIGN_OR_RETURN(const property::Predictions predicted, Predict(trained->bytes, set.x));
    rows += set.x.rows();
    sums.seconds += seconds;
    sums.mae += (predicted.value - set.measured).cwiseAbs().sum();
    sums.coverage += (predicted.lower.col(0).array() <= set.measured.array() &&
                      set.measured.array() <= predicted.upper.col(0).array())
                         .count();
    if (method == Method::kGcn) continue;
    ASSIGN_OR_RETURN(const std::string alone, LightGbmAlone(trained->bytes));
    ASSIGN_OR_RETURN(const property::Predictions by_lightgbm, Predict(alone, set.x));
    sums.lightgbm_mae += (by_lightgbm.value - set.measured).cwiseAbs().sum();
  }
  return Measured{sums.mae / rows, sums.lightgbm_mae / rows, sums.coverage / rows,
                  sums.seconds / kSuppliedFolds};
}

void ReportCoverage(const std::string& what, double coverage) {
  Report({.what = what + ", coverage of the 90 % interval", .unit = "%", .tundish = 100 * coverage});
  Report({.what = what + ", its distance from 90 %",
          .unit = "%",
          .tundish = std::abs(100 * coverage - 90),
          .bound = 3});
}

absl::Status Accuracy(const Reference& reference) {
  ASSIGN_OR_RETURN(const Measured blend, CrossValidate(reference.name, Method::kBlend));
  Report({.what = reference.name + ", MAE",
          .unit = "MPa",
          .tundish = blend.mae,
          .peer_name = "best reference",
          .peer = reference.best_mae,
          .bound = 1.02 * reference.best_mae});
  Report({.what = reference.name + ", MAE",
          .unit = "MPa",
          .tundish = blend.mae,
          .peer_name = "our LightGBM alone",
          .peer = blend.lightgbm_mae});
  ReportCoverage(reference.name, blend.coverage);
  Report({.what = reference.name + ", one training", .unit = "s", .tundish = blend.seconds});
  return absl::OkStatus();
}

absl::Status GcnAccuracy() {
  for (const Reference& reference : references) {
    if (!reference.lightgbm_mae) continue;
    ASSIGN_OR_RETURN(const Measured gcn, CrossValidate(reference.name, Method::kGcn));
    Report({.what = reference.name + ", MAE of --method gcn",
            .unit = "MPa",
            .tundish = gcn.mae,
            .peer_name = "reference LightGBM",
            .peer = *reference.lightgbm_mae,
            .bound = 1.03 * *reference.lightgbm_mae});
    ReportCoverage(reference.name, gcn.coverage);
  }
  return absl::OkStatus();
}

const bool registered = Register("property-plate", [] { return Accuracy(references[0]); }) &&
                        Register("property-galvanised", [] { return Accuracy(references[1]); }) &&
                        Register("property-hot-rolled", [] { return Accuracy(references[2]); }) &&
                        Register("property-low-alloy", [] { return Accuracy(references[3]); }) &&
                        Register("property-high-strength", [] { return Accuracy(references[4]); }) &&
                        Register("property-gcn", GcnAccuracy);

}  // namespace
}  // namespace tundish::bench
