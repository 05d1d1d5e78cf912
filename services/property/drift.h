// Whether today's inputs are still spread as they were in training.
#pragma once

#include "services/property/method/training_set.h"
#include "services/property/stored_model.pb.h"

namespace tundish::property {

// Ten bins of about equal share, or a category's commonest words.
stored::InputProfile ProfileOf(const Matrix& x, int input);

// How many independent observations two samples hold.
struct Sizes {
  int then;
  int now;
};

// The population stability index, which is the sum over bins of (now - then) ln(now / then), less what two
// samples of these sizes from one mill seldom exceed.
double StabilityIndex(const stored::InputProfile& then, const Matrix& now, int input, Sizes sizes);

}  // namespace tundish::property
