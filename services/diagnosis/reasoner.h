// What the three kinds of knowledge have in common. Signs and causes go by their places in the model's
// catalogue.
#pragma once

#include <absl/status/statusor.h>

#include <cmath>
#include <span>
#include <vector>

namespace tundish::diagnosis {

struct Observation {
  // For each sign: 1 or 0 for a tick, the place of its state, or its reading. NaN if it was not observed.
  std::vector<float> signs;
  // For each cause, whether it is in question. Empty: all are.
  std::span<const char> scope;
  // Every cause is wanted, not only those that may explain the signs.
  bool all_causes = false;
  // If there are any, these are wanted instead, and others may be left out.
  std::span<const int> only;
};

struct Chance {
  int cause = 0;
  double probability = 0;
  // The observation says so itself.
  bool recorded = false;
};

struct Belief {
  // The probability of each of the catalogue's causes; 0 for those without a chance.
  std::vector<double> ByCause(int causes) const {
    std::vector<double> all(causes);
    for (const Chance& chance : chances) all[chance.cause] = chance.probability;
    return all;
  }

  // In the order of their causes.
  std::vector<Chance> chances;
  bool exact = true;
  bool healthy = false;
  // False if the signs fit no known fault.
  bool fits = true;
};

// What observing a sign is expected to tell of the causes.
struct Check {
  int sign = 0;
  double bits = 0;
};

// Immutable, so safe to share between threads.
class Reasoner {
 public:
  virtual ~Reasoner() = default;

  // FAILED_PRECONDITION if the signs cannot occur together.
  virtual absl::StatusOr<Belief> Infer(const Observation& seen) const = 0;
  // Of signs that were not observed, in any order. `belief` is what Infer gave.
  virtual std::vector<Check> Checks(const Observation& seen, const Belief& belief) const = 0;
};

// The term of one outcome in a Kullback-Leibler divergence, in bits.
inline double Surprise(double after, double before) {
  return after > 0 && before > 0 ? after * std::log2(after / before) : 0;
}

inline absl::Status Impossible() { return absl::FailedPreconditionError("the signs cannot occur together"); }

}  // namespace tundish::diagnosis
