// Sends a coil to the cluster whose chemistry is nearest.
#pragma once

#include <span>

#include "services/property/method/stored_model.pb.h"
#include "services/property/method/training_set.h"
#include "tundish/property/v1/card.pb.h"

namespace tundish::property {

struct Routing {
  saved::Router router;
  // Of the training rows.
  std::vector<int> clusters;
  v1::RouterReport report;
};

// `x` holds the set's features.
Routing FitRouter(const TrainingSet& set, const Matrix& x, uint32_t seed);

std::vector<int> Route(const saved::Router& router, const Matrix& x);
int ClusterCount(const saved::Router& router);

bool IsSound(const saved::Router& router, int features);

}  // namespace tundish::property
