#pragma once

#include "common/datasets/frame.h"
#include "tundish/property/v1/property.pb.h"

namespace tundish::property {

// For each row. `temperature_c` stands in where there is no coiling temperature.
absl::Status AnswerMetallurgy(const datasets::Frame& steels, double temperature_c,
                              v1::ComputeMetallurgyResponse& response);

}  // namespace tundish::property
