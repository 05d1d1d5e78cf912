#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <string_view>

namespace tundish::diagnosis::vibration {

enum Part { kOuterRace, kInnerRace, kBall, kCage, kParts };

// How often a defect of each part strikes in one turn of the shaft, while the outer race stands still. A
// ball's defect strikes twice for each spin, once on either race.
using DefectOrders = std::array<double, kParts>;

// "9,7.94,39.04" with an optional contact angle, or "bpfo=3.58,bpfi=5.42,bsf=2.36,ftf=0.398".
absl::StatusOr<DefectOrders> ParseBearing(std::string_view text);

}  // namespace tundish::diagnosis::vibration
