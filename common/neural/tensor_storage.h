// Named tensors as bytes, in a format that holds no code and depends on neither LibTorch's version nor a
// device.
#pragma once

#include <absl/status/statusor.h>
#include <torch/types.h>

#include <map>
#include <string>
#include <string_view>

namespace tundish::neural {

using NamedTensors = std::map<std::string, torch::Tensor, std::less<>>;

// The tensors must be float32 or int64. One that holds NaN or an infinity is refused.
absl::StatusOr<std::string> SaveTensors(const NamedTensors& tensors);

// Onto the CPU. DATA_LOSS if the bytes are damaged, FAILED_PRECONDITION if a newer Tundish wrote them.
absl::StatusOr<NamedTensors> LoadTensors(std::string_view bytes);

// DATA_LOSS unless there is such a tensor. A size of -1 in `shape` accepts any.
absl::StatusOr<torch::Tensor> RequireTensor(const NamedTensors& tensors, std::string_view name,
                                            torch::IntArrayRef shape,
                                            torch::ScalarType type = torch::kFloat32);

}  // namespace tundish::neural
