// Inputs that are the outcome in another form.
#pragma once

#include <absl/status/status.h>

#include <span>
#include <string>

#include "common/learning/statistics.h"

namespace tundish::route {

// The share of the outcomes' variance that one input explains by itself: as a line, a threshold, a staircase,
// or through the means of its words. Units that lack it do not count.
double ShareExplained(std::span<const double> numbers, const learning::Vector& outcomes);
double ShareExplained(std::span<const std::string> words, const learning::Vector& outcomes);

// An input that explains nearly all must be confirmed. One that explains all cannot be.
absl::Status CheckGiveaway(std::string_view column, double share_explained, bool confirmed);

}  // namespace tundish::route
