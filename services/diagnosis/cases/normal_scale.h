// Readings by their ranks, as scores of a standard normal distribution.
#pragma once

#include <span>

#include "services/diagnosis/stored_model.pb.h"

namespace tundish::diagnosis {

// `sorted` has at least two different values.
stored::NormalScale FitNormalScale(int sign, std::span<const float> sorted);

// Beyond the readings that were seen, the score goes on growing, but slowly. NaN stays NaN.
float NormalScore(const stored::NormalScale& scale, float reading);

}  // namespace tundish::diagnosis
