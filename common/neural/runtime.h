// How LibTorch is run: on which device, on how many threads, and without its exceptions.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/status.h>
#include <c10/core/Device.h>

#include <cstdint>

namespace tundish::neural {

// The first CUDA device if LibTorch was built for CUDA and finds one, else the CPU.
c10::Device TrainingDevice();

// Whether it multiplies bfloat16 matrices faster than float32 ones.
bool HasFastBfloat16(c10::Device device);

// Runs `work` on the calling thread alone and without gradients. OpenMP would start a pool for every thread
// that serves requests, and those pools stall one another.
absl::Status Infer(absl::FunctionRef<absl::Status()> work);

// Runs `work` on the calling thread alone, so that a seed gives one result. LibTorch's random numbers are
// process-wide: train one model at a time in a process, as a job's worker does.
absl::Status Train(uint64_t seed, absl::FunctionRef<absl::Status()> work);

}  // namespace tundish::neural
