// The units of a request, and how far each has come.
#pragma once

#include "services/route/adviser.h"
#include "tundish/route/v1/route.pb.h"

namespace tundish::route {

struct AskedUnit {
  std::string id;
  // Whether the request wants its answer logged.
  bool logged = false;
  // Its latest row.
  int row = 0;
  // Its last visit is at a known aggregate.
  absl::StatusOr<Unit> unit;
};

absl::StatusOr<std::vector<AskedUnit>> ReadAskedUnits(const RouteModel& model, const datasets::Frame& frame,
                                                      const Adviser& adviser,
                                                      const v1::RecommendRoutesRequest& request);

// INVALID_ARGUMENT, with the aggregates that there are, if the plant has none of that name.
absl::StatusOr<int> RequireAggregate(const Plant& plant, std::string_view name);

}  // namespace tundish::route
