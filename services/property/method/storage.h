// A regressor as bytes, with their format's version and a checksum.
#pragma once

#include <absl/status/statusor.h>

#include "services/property/method/stored_model.pb.h"

namespace tundish::property {

std::string Seal(const saved::Regressor& regressor);

// Fails as Regressor::Load does.
absl::StatusOr<saved::Regressor> Unseal(std::string_view bytes);

}  // namespace tundish::property
