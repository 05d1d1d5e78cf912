// KGTBRN, the two-branch reasoning network: see docs/link-prediction.md. This header does not include
// LibTorch.
#pragma once

#include <absl/time/time.h>

#include <functional>
#include <memory>
#include <string>

#include "common/base/checkpoints.h"
#include "common/neural/epoch_report.h"
#include "services/link_prediction/kgtbrn/settings.h"
#include "services/link_prediction/shared.h"

namespace tundish::link_prediction::kgtbrn {

// Scores a model on held-out triples; higher is better. It is all that training learns of them.
using Validator = std::function<absl::StatusOr<double>(const LearnedScorer&)>;

// Gets each epoch, and the share of the call's work that is done.
using Observer = std::function<void(const neural::EpochReport&, double fraction)>;

// How one training is run.
struct Run {
  uint64_t seed = 0;
  // As ChooseDevice names it.
  std::string device = "cpu";
  // Training keeps the best that it has by then.
  absl::Time deadline = absl::InfiniteFuture();
  Checkpoints checkpoints;
  Observer observe;
};

class Network : public LearnedScorer {
 public:
  // For each training triple, the share that ComplEx gives it against a sample of other heads, and of other
  // tails; the geometric mean of the two. Having been trained on, all are flattered.
  virtual absl::StatusOr<std::vector<float>> Shares(std::span<const Triple> triples) const = 0;
};

struct Trained {
  std::unique_ptr<Network> scorer;
  Plan plan;
};

// Trains on `data.train`, which must not be empty, with the candidate and the epochs that validate best.
absl::StatusOr<Trained> Tune(const LinkData& data, std::span<const Settings> candidates,
                             const Validator& validate, const Run& run);

// Trains on `data.train` as the plan says.
absl::StatusOr<Trained> Fit(const LinkData& data, const Plan& plan, const Run& run);

// `bytes` are what the scorer saved, and `data` is what it was trained on.
absl::StatusOr<std::unique_ptr<Network>> Load(std::string_view bytes, const LinkData& data);

}  // namespace tundish::link_prediction::kgtbrn
