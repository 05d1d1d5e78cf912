// Small pieces of tensor work that the parts of the network share.
#pragma once

#include <torch/types.h>

#include <cmath>
#include <span>

namespace tundish::link_prediction::kgtbrn {

// An int64 tensor with a copy of `values`.
inline torch::Tensor Indices(std::span<const int64_t> values, torch::Device device = torch::kCPU) {
  return torch::tensor(torch::IntArrayRef(values.data(), values.size()), torch::kInt64).to(device);
}

// Normally distributed, and drawn on the CPU so that a seed gives the same start on every device.
inline torch::Tensor RandomParameter(torch::IntArrayRef shape, double deviation, torch::Device device) {
  return (torch::randn(shape) * deviation).to(device).requires_grad_();
}

inline torch::Tensor ZeroParameter(torch::IntArrayRef shape, torch::Device device) {
  return torch::zeros(shape, device).requires_grad_();
}

// [inputs, outputs]; it keeps the size of what it multiplies.
inline torch::Tensor LinearParameter(int64_t inputs, int64_t outputs, torch::Device device) {
  return RandomParameter({inputs, outputs}, 1 / std::sqrt(inputs), device);
}

}  // namespace tundish::link_prediction::kgtbrn
