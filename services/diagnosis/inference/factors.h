// A distribution over discrete variables, as a product of tables.
#pragma once

#include <absl/container/inlined_vector.h>

#include <optional>
#include <span>
#include <vector>

namespace tundish::diagnosis {

inline constexpr int kUnobserved = -1;

using Variables = absl::InlinedVector<int, 4>;

struct Factor {
  // Distinct, and at least one.
  Variables variables;
  // One for each combination of their states. The last variable changes fastest.
  absl::InlinedVector<double, 8> values;
};

struct FactorGraph {
  // How many each variable has.
  std::vector<int> states;
  std::vector<Factor> factors;
};

// The probability of each state of each variable.
class Marginals {
 public:
  // All 0.
  explicit Marginals(std::span<const int> states) : starts_(states.size() + 1) {
    for (size_t v = 0; v < states.size(); ++v) starts_[v + 1] = starts_[v] + states[v];
    values_.resize(starts_.back());
  }

  std::span<double> Of(int variable) { return {&values_[starts_[variable]], Count(variable)}; }
  std::span<const double> Of(int variable) const { return {&values_[starts_[variable]], Count(variable)}; }

 private:
  size_t Count(int variable) const { return starts_[variable + 1] - starts_[variable]; }

  std::vector<int> starts_;
  std::vector<double> values_;
};

// Scales the values to a sum of 1. False if they are all 0.
inline bool Normalise(std::span<double> values) {
  double sum = 0;
  for (const double value : values) sum += value;
  if (sum <= 0) return false;
  for (double& value : values) value /= sum;
  return true;
}

// Immutable, so safe to share between threads.
class Inference {
 public:
  virtual ~Inference() = default;

  // `evidence` has each variable's state, or kUnobserved. Nothing if it is impossible.
  virtual std::optional<Marginals> Infer(std::span<const int> evidence) const = 0;
  virtual bool exact() const = 0;
};

}  // namespace tundish::diagnosis
