// Settings from the data's size and noise.
#pragma once

#include "common/learning/boosting.h"
#include "common/learning/extra_trees.h"
#include "services/property/method/gcn/networks.h"

namespace tundish::property {

struct Presets {
  gcn::Recipe network;
  // Networks that are averaged.
  int seeds = 3;
  learning::BoostingOptions boosting;
  learning::ExtraTreesOptions extra_trees;
};

// `noise` is a quick model's validation error over that of predicting the mean, so from 0 to about 1.
Presets PresetsFor(int rows, double noise);

// For that quick model.
learning::BoostingOptions QuickBoosting(int rows);

}  // namespace tundish::property
