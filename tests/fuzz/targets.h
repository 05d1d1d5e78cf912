// Every parser of ours, as a function of bytes. inputs/NAME has a target's seeds, and the inputs that once
// broke it.
#pragma once

#include <absl/status/status.h>

#include <map>
#include <string>
#include <string_view>

#include "common/base/status.h"

namespace tundish::fuzz {

// Gives the parser's own verdict, or INTERNAL if it broke a promise.
using Target = absl::Status (*)(std::string_view input);
using Targets = std::map<std::string, Target>;

// From bytes to cells and text.
Targets FileTargets();
// From cells to what a service makes of them.
Targets TableTargets();
// Text in a syntax of its own.
Targets TextTargets();

Targets AllTargets();

// Why the verdict shows a fault, or "": a failure has to blame the input, in a short message of valid text.
std::string FaultIn(const absl::Status& verdict);

// What protobuf lets into a string field.
bool IsText(std::string_view bytes);

#define PROMISE(...) \
  if (!(__VA_ARGS__)) return absl::InternalError("it does not hold that " #__VA_ARGS__)

}  // namespace tundish::fuzz
