// KGTBRN, the two-branch reasoning network: see docs/link-prediction.md. This header does not include
// LibTorch.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "common/neural/epoch_report.h"
#include "services/link_prediction/kgtbrn/settings.h"
#include "services/link_prediction/shared.h"

namespace tundish::link_prediction::kgtbrn {

// Scores a model on held-out triples; higher is better. It is all that training learns of them.
using Validator = std::function<absl::StatusOr<double>(const LearnedScorer&)>;

// Gets each epoch, and the share of the call's work that is done.
using Observer = std::function<void(const neural::EpochReport&, double fraction)>;

struct Trained {
  std::unique_ptr<LearnedScorer> scorer;
  Plan plan;
  // Such as "cpu".
  std::string device;
};

// Trains on `data.train`, which must not be empty, with the settings and epochs that validate best.
absl::StatusOr<Trained> Tune(const LinkData& data, const Validator& validate, uint64_t seed,
                             const Observer& observe);

// Trains on `data.train` as the plan says.
absl::StatusOr<Trained> Fit(const LinkData& data, const Plan& plan, uint64_t seed, const Observer& observe);

// `bytes` are what the scorer saved, and `data` is what it was trained on.
absl::StatusOr<std::unique_ptr<LearnedScorer>> Load(std::string_view bytes, const LinkData& data);

}  // namespace tundish::link_prediction::kgtbrn
