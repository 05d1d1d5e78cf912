// One target's rows, as its members learn them.
#pragma once

#include "common/learning/splits.h"
#include "services/property/method/gcn/optimiser.h"
#include "services/property/method/stored_model.pb.h"
#include "services/property/method/training_set.h"

namespace tundish::property {

using learning::Rows;
using learning::Vector;
using Categories = google::protobuf::RepeatedPtrField<saved::Category>;

inline constexpr int kFolds = 5;

// Between the target's unit and the scale that is learned. A bound of 0 or less on a logarithmic scale is -∞.
double ToLearned(const saved::TargetScale& scale, double value);
float FromLearned(const saved::TargetScale& scale, double learned);
Vector FromLearned(const saved::TargetScale& scale, const Vector& learned);
// The target's units for each learned unit, at `value`.
double SlopeAt(const saved::TargetScale& scale, double value);

// Replaces each category's code in the features `x` by its number.
void EncodeCategories(const Categories& categories, Matrix& x);

// What all targets share.
struct Coils {
  const TrainingSet& set;
  std::vector<Input> features;
  // [rows, features]
  Matrix x;
  std::vector<int> clusters;
  int cluster_count;
};

// Rows are numbered as in the training set.
struct TargetData {
  TargetData(const Coils& coils, int target, uint32_t seed);

  learning::Split SplitAt(int fold) const;
  // A word's number is the shrunk mean result of its rows among `seen`; a rare word counts as unknown.
  Categories FitCategories(const Rows& seen) const;
  gcn::Examples ExamplesOf(const Rows& these, const Categories& categories) const;
  Vector Measured(const Rows& these) const { return coils.set.y(these, target); }

  const Coils& coils;
  int target;
  // Those that have a result, and the fold of each.
  Rows rows;
  std::vector<int> folds;
  saved::TargetScale scale;
};

}  // namespace tundish::property
