// What a request's settings come to.
#pragma once

#include "common/datasets/frame.h"
#include "services/route/method/fork_model.h"
#include "tundish/route/v1/card.pb.h"

namespace tundish::route {

inline bool IsLog(const v1::RouteSettings& settings) { return settings.route().empty(); }

// Times an outcome, so that more is better.
inline double SignOf(const v1::RouteSettings& settings) { return settings.minimise().empty() ? 1 : -1; }

inline int RetrainAfter(const v1::RouteSettings& settings) {
  return settings.has_retrain_after() ? settings.retrain_after() : 500;
}

// Fails unless they name the route or a log's columns, and one outcome, and their numbers are in range.
absl::Status CheckSettings(const v1::RouteSettings& settings);

ForkOptions OptionsOf(const v1::RouteSettings& settings);

}  // namespace tundish::route
