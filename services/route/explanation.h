// A decision in the plant's words and the outcome's own unit.
#pragma once

#include "services/route/adviser.h"
#include "tundish/route/v1/route.pb.h"

namespace tundish::route {

void Explain(const RouteModel& model, const Decision& decision, v1::Decision& message);

// "+0.031 (95 % interval +0.022 to +0.04, effective sample 730)"
std::string GainText(const v1::Gain& gain);

}  // namespace tundish::route
