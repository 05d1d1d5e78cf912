// One step of training, which the CPU's kernels and LibTorch each take in their own way.
#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "services/property/method/gcn/design.h"

namespace tundish::property::gcn {

struct Examples {
  // [rows, columns], none missing.
  Matrix x;
  Vector y;
  std::vector<int> clusters;
};

inline constexpr float kAdamMomentum = 0.9F;
inline constexpr float kAdamMemory = 0.999F;
inline constexpr float kAdamEpsilon = 1e-8F;

// All of this outlives the optimiser.
struct Problem {
  const Design& design;
  const Examples& examples;
  // Each is 0, or 1 over the share that is kept. A row's hidden units are multiplied by a stretch of them.
  const Floats& dropout;
  // Of the smooth L1 loss: where it turns from a parabola to a line.
  float loss_beta;
  float weight_decay;
};

struct Batch {
  // Fastest with each cluster's rows together.
  std::span<const int> rows;
  // For each row, where its stretch of the dropout starts.
  std::span<const int> dropout_starts;
};

// AdamW on the mean loss of a batch.
class Optimiser {
 public:
  virtual ~Optimiser() = default;

  // Gives the loss before the step.
  virtual absl::StatusOr<double> Step(const Batch& batch, float rate) = 0;
  virtual absl::StatusOr<Floats> Weights() = 0;
};

std::unique_ptr<Optimiser> FusedOptimiser(const Problem& problem, Floats weights);
// With autograd, on LibTorch's training device.
std::unique_ptr<Optimiser> TorchOptimiser(const Problem& problem, Floats weights);

// "cpu", or such as "cuda:0".
std::string TrainingDeviceName();

}  // namespace tundish::property::gcn
