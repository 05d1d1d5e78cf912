#pragma once

#include "services/property/method/calibration.h"

namespace tundish::property {

// A target's part of the model card.
v1::TargetReport ReportTarget(const TargetData& data, const Ranking& ranking, const Selection& selection,
                              const HeldOut& held_out, const Calibration& calibration, uint32_t seed);

}  // namespace tundish::property
