// All that is learnt at one fork, and the advice that follows from it.
#pragma once

#include "services/route/method/gain.h"
#include "services/route/method/outcome_model.h"
#include "services/route/method/policy.h"
#include "services/route/method/practice.h"

namespace tundish::route {

enum class Basis {
  kRule,
  // The rule's route is not on offer, or another is clearly better for this unit.
  kBestExpected,
  // For these two it is the operators' usual route.
  kNotEnoughEvidence,
  kUnlikeHistory,
};

// Rows are routes.
struct Advice {
  int route = 0;
  Basis basis = Basis::kRule;
  int leaf = 0;
  Eigen::RowVectorXf expected, chances, reject_risks;
  Matrix class_probabilities;
  // See Practice::Objection.
  std::vector<int> objections;
};

// Immutable once made, so safe to share between threads.
struct ForkModel {
  // `open` is not empty. A unit that is `strange` is unlike all in the history.
  Advice Advise(const Matrix& unit, RouteSet open, bool strange = false) const;

  OutcomeModel outcome;
  Practice practice;
  Policy policy;
  // From the expected outcome and the route; the second also from the inputs.
  learning::Logistic classes, rejects;
  // The range of the outcomes seen.
  float least = 0, most = 0;
  bool gain_is_shown = false;
};

struct ForkOptions {
  TreeOptions tree = {.p_min = 0.99, .k_min = 40, .most_depth = 4, .least_leaf_rows = 15, .most_terms = 4};
  bool on_classes = false;
  uint32_t seed = 0;
};

// More about each unit of a fork.
struct Endings {
  // Its outcome's class, below `class_count`, and 1 if it was rejected.
  std::vector<int> classes, rejected;
  int class_count = 0;
  // The part of its `y` that it did not earn, but would with advice at later forks.
  Vector later_gains;
};

struct TrainedFork {
  ForkModel model;
  Gain gain;
  // For each unit, by models that had not seen its group.
  std::vector<Comparison> comparisons;
  // Of the units: those for which the held-out advice was another route than they took, and those that more
  // than one route could speak for.
  double share_changed = 0, share_with_choice = 0;
};

// There are at least two routes, and at least five groups.
absl::StatusOr<TrainedFork> TrainFork(const Choices& choices, const Endings& endings,
                                      const ForkOptions& options);

}  // namespace tundish::route
