// The trained method: the router, the networks, the trees, their blend and its intervals.
#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/neural/epoch_report.h"
#include "services/property/method/training_set.h"
#include "tundish/property/v1/card.pb.h"

namespace tundish::property {

// The matrices are [coils, targets].
struct Predictions {
  Matrix value;
  // The 90 % interval.
  Matrix lower;
  Matrix upper;
  // The size of error to expect, which the interval grows with.
  Matrix spread;
  // From 0.
  std::vector<int> clusters;
};

struct Bounds {
  double minimum = -std::numeric_limits<double>::infinity();
  double maximum = std::numeric_limits<double>::infinity();
};

// Immutable, so safe to share between threads. Each call works on the caller's thread alone.
class Regressor {
 public:
  // DATA_LOSS if the bytes are not those of a regressor.
  static absl::StatusOr<std::unique_ptr<const Regressor>> Load(std::string_view bytes);
  virtual ~Regressor() = default;

  // `x` is [coils, inputs], as in the training set. A coil's answer does not depend on the other coils, and
  // is finite whatever its inputs.
  virtual Predictions Predict(const Matrix& x) const = 0;

  // That all of a coil's targets are within their bounds, one for each target, judged by the held-out errors.
  // Never 0 or 1, since those errors are finitely many.
  virtual double ProbabilityWithin(const Predictions& predictions, int coil,
                                   std::span<const Bounds> bounds) const = 0;
};

enum class Method { kBlend, kGcn };

struct TrainingOptions {
  Method method = Method::kBlend;
  uint32_t seed = 0;
  // Both are called on the thread that called Train. `fraction` is from 0 to 1.
  std::function<void(double fraction, std::string_view stage)> progress = [](double, std::string_view) {};
  neural::EpochObserver epoch = [](const neural::EpochReport&) {};
};

struct Trained {
  // For Regressor::Load.
  std::string bytes;
  v1::RouterReport router;
  std::vector<v1::TargetReport> targets;
  // For the card.
  std::map<std::string, std::string> settings;
  std::vector<std::string> notes;
  std::string device;
};

absl::StatusOr<Trained> Train(const TrainingSet& set, const TrainingOptions& options);

}  // namespace tundish::property
