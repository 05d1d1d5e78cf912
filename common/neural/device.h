// Where a network is trained. This header does not include LibTorch.
#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

namespace tundish::neural {

// LibTorch's name, "cpu" or "cuda:0", for what a user asks for: "cpu", "cuda", or "auto" or "" for CUDA if it
// is there.
absl::StatusOr<std::string> ChooseDevice(std::string_view wanted);

}  // namespace tundish::neural
