#pragma once

#include <string_view>

#include "common/base/status.h"

namespace tundish {

// Parses a stored message whose `format_version` counts from 1. `latest` is the one that this Tundish writes;
// the caller reads all earlier ones too.
template <typename Message>
absl::StatusOr<Message> ParseStored(std::string_view bytes, int latest) {
  Message stored;
  if (!stored.ParseFromString(bytes) || stored.format_version() < 1)
    return absl::DataLossError("it is damaged");
  if (stored.format_version() > latest) {
    return FailedPrecondition("a newer Tundish wrote it, in format ", stored.format_version(),
                              "; this one reads up to ", latest, ", so upgrade it");
  }
  return stored;
}

}  // namespace tundish
