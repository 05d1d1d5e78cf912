#include "services/property/method/regressor.h"

#include "common/base/status.h"
#include "common/learning/blending.h"
#include "common/learning/conformal.h"
#include "services/property/method/features.h"
#include "services/property/method/members.h"
#include "services/property/method/router.h"
#include "services/property/method/spread.h"

namespace tundish::property {
namespace {

struct Target {
  saved::TargetScale scale;
  Members members;
  Vector weights;
  Spread spread;
  float quantile;
};

class Ensemble final : public Regressor {
 public:
  Ensemble(const saved::Regressor& stored, std::vector<Target> targets)
      : features_(stored.features()),
        router_(stored.router()),
        targets_(std::move(targets)),
        errors_(
            Matrix::Map(stored.errors().data(), stored.errors_size() / targets_.size(), targets_.size())) {}

  Predictions Predict(const Matrix& x) const override {
    const Matrix features = ComputeFeatures(features_, x);
    const Matrix blank(x.rows(), targets_.size());
    Predictions predictions{blank, blank, blank, blank, Route(router_, features)};
    for (int t = 0; t < targets_.size(); ++t) {
      const Target& target = targets_[t];
      const Matrix members = target.members.Predict(features, predictions.clusters);
      const Vector blend = learning::Blend(members, target.weights);
      const Vector spread = target.spread.Predict({x, features, members});
      for (int row = 0; row < x.rows(); ++row) {
        const float value = predictions.value(row, t) = FromLearned(target.scale, blend[row]);
        predictions.lower(row, t) = FromLearned(target.scale, blend[row] - target.quantile * spread[row]);
        predictions.upper(row, t) = FromLearned(target.scale, blend[row] + target.quantile * spread[row]);
        predictions.spread(row, t) = spread[row] * SlopeAt(target.scale, value);
      }
    }
    return predictions;
  }

  double ProbabilityWithin(const Predictions& predictions, int coil,
                           std::span<const Bounds> bounds) const override {
    std::vector<learning::Range> ranges;
    for (int t = 0; t < targets_.size(); ++t) {
      const saved::TargetScale& scale = targets_[t].scale;
      const double value = predictions.value(coil, t);
      const double spread = predictions.spread(coil, t) / SlopeAt(scale, value);
      const auto error_at = [&](double bound) -> float {
        return (ToLearned(scale, bound) - ToLearned(scale, value)) / spread;
      };
      ranges.push_back({error_at(bounds[t].minimum), error_at(bounds[t].maximum)});
    }
    return learning::ProbabilityInRanges(errors_, ranges);
  }

 private:
  saved::Features features_;
  saved::Router router_;
  std::vector<Target> targets_;
  Matrix errors_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<const Regressor>> Regressor::Load(std::string_view bytes) {
  saved::Regressor stored;
  if (!stored.ParseFromString(bytes)) return absl::DataLossError("the model's bytes are damaged");
  const int inputs = stored.features().inputs_size(), features = inputs + stored.features().computed_size();
  if (stored.targets().empty() || !IsSound(stored.features()) || !IsSound(stored.router(), features))
    return absl::DataLossError("the model's parts do not fit together");
  std::vector<Target> targets;
  for (const saved::Target& target : stored.targets()) {
    if (target.weights_size() != 1 + target.forests_size())
      return absl::DataLossError("the model's weights do not fit its members");
    ASSIGN_OR_RETURN(Members members, Members::Load(target, features, ClusterCount(stored.router())));
    ASSIGN_OR_RETURN(Spread spread, Spread::Load(target.spread(), inputs, features));
    targets.push_back({target.scale(), std::move(members),
                       Vector::Map(target.weights().data(), target.weights_size()), std::move(spread),
                       target.quantile()});
  }
  return std::make_unique<const Ensemble>(stored, std::move(targets));
}

}  // namespace tundish::property
