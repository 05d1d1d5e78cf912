// Whether today's inputs are still spread as they were in training.
#pragma once

#include "services/property/method/training_set.h"
#include "services/property/stored_model.pb.h"

namespace tundish::property {

// Ten bins of about equal share, or a category's commonest words.
stored::InputProfile ProfileOf(const Matrix& x, int input);

// The population stability index: the sum over bins of (now - then) ln(now / then).
double StabilityIndex(const stored::InputProfile& then, const Matrix& now, int input);

// What two samples of these sizes from one mill seldom exceed.
double IndexByChance(int then, int now);

}  // namespace tundish::property
