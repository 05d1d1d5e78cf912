// How the live models are doing.
#pragma once

#include <string>

#include "common/datasets/stores.h"
#include "common/server/metrics.h"
#include "tundish/property/v1/property.pb.h"

namespace tundish::property {

absl::StatusOr<v1::GetLiveReportResponse> LiveReport(datasets::Stores& stores, const std::string& model);

absl::Status SetGauges(datasets::Stores& stores, server::Metrics& metrics, const std::string& model);

}  // namespace tundish::property
