// How logged recommendations turn out.
#pragma once

#include "common/datasets/dataset_service.h"
#include "common/server/metrics.h"
#include "tundish/route/v1/route.pb.h"

namespace tundish::route {

// The columns that a finished unit's outcome may have.
absl::StatusOr<std::vector<datasets::Outcome>> OutcomesOf(datasets::Stores& stores, const std::string& name);

absl::StatusOr<v1::GetRouteReportResponse> LiveReport(datasets::Stores& stores, const std::string& name);

absl::Status SetGauges(datasets::Stores& stores, server::Metrics& metrics, const std::string& name);

}  // namespace tundish::route
