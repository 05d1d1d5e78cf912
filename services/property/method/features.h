// From inputs to features: the inputs without gaps, then the metallurgy computed from them.
#pragma once

#include "services/property/method/stored_model.pb.h"
#include "services/property/method/training_set.h"

namespace tundish::property {

// The code of a category's unknown word.
inline constexpr float kUnknownLevel = -1;

saved::Features FitFeatures(const TrainingSet& set);

// Values beyond the training range are taken as its end, so all features are finite.
Matrix ComputeFeatures(const saved::Features& features, const Matrix& x);

// One for each feature.
std::vector<Input> DescribeFeatures(const saved::Features& features, const TrainingSet& set);

// For the card: what was computed, and for how many rows outside the formulas' range. `x` holds features.
std::vector<std::string> MetallurgyNotes(const saved::Features& features, const Matrix& x);

bool IsSound(const saved::Features& features);

}  // namespace tundish::property
