// The ways in which a graph explains one defect, and the signs that tell them apart.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/snapshot/snapshot.h"

namespace tundish::diagnosis {

// A reading beyond a limit.
struct LimitSign {
  std::string name, reading, unit;
  // What the reading may be called, squeezed.
  std::vector<std::string> keys;
  std::optional<double> above, below;
  // How often it shows when its cause is not the one.
  double false_alarms = 0;

  bool IsPresent(double value) const { return (above && value > *above) || (below && value < *below); }
};

// A direct cause with a chain of causes behind it, which may be empty.
struct Explanation {
  struct Link {
    int sign;
    // The probability that the cause brings the sign about.
    double strength;
  };

  std::vector<snapshot::EntityId> behind;
  std::vector<Link> links;
  // Of its cause's prior.
  double share = 0;
};

struct Candidate {
  snapshot::EntityId entity = 0;
  double prior = 0;
  // The first has nothing behind it. The others end in a cause that has signs.
  std::vector<Explanation> explanations;
};

struct Explanations {
  static Explanations Of(const snapshot::Snapshot& graph, snapshot::EntityId defect);

  // How many times likelier the readings are under an explanation, or under any of a cause's, than under
  // none. `values` has one for each sign, and NaN where it was not read.
  double Likelihood(const Explanation& explanation, std::span<const double> values) const;
  double Likelihood(const Candidate& cause, std::span<const double> values) const;

  std::vector<Candidate> causes;
  std::vector<LimitSign> signs;
  std::vector<std::string> notes;
};

}  // namespace tundish::diagnosis
