// From a request's units to their recommendations.
#pragma once

#include "common/base/call.h"
#include "common/datasets/answer_log.h"
#include "services/route/route_model.h"
#include "tundish/route/v1/route.pb.h"

namespace tundish::route {

// In a logged answer, "next" is the aggregate advised at the first fork, and this with a route's name is what
// was expected there.
inline constexpr std::string_view kExpected = "expected/";

// Fills the response's recommendations or its table, and returns the answers to log, without version and
// time.
absl::StatusOr<datasets::AnswerLog::Answers> Recommend(const Call& call, const RouteModel& model,
                                                       const v1::RecommendRoutesRequest& request,
                                                       v1::RecommendRoutesResponse& response);

}  // namespace tundish::route
