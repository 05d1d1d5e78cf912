// From a request for a design to the search's goal, and from its result to the advice.
#pragma once

#include "services/property/answers.h"

namespace tundish::property {

// `coil` has one row.
absl::Status AnswerDesign(const Call& call, const Judge& judge, const datasets::Frame& coil,
                          const v1::DesignCoilRequest& request, v1::DesignCoilResponse& response);

}  // namespace tundish::property
