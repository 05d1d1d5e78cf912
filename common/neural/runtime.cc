#include "common/neural/runtime.h"

#include <ATen/Parallel.h>
#include <malloc.h>
#include <omp.h>
#include <torch/cuda.h>
#include <torch/utils.h>

#include "common/base/status.h"
#include "common/neural/device.h"

namespace tundish::neural {
namespace {

absl::Status OnThisThread(absl::FunctionRef<absl::Status()> work) {
  // LibTorch sets a thread's count when that thread first asks for it, so that has to come first.
  at::get_num_threads();
  omp_set_num_threads(1);
  try {
    return work();
  } catch (const c10::OutOfMemoryError&) {
    return absl::ResourceExhaustedError(
        "training ran out of GPU memory; train with `--device cpu`, or when no other job uses the GPU");
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("the model does not fit in memory");
  } catch (const c10::Error& error) {
    return absl::InternalError(error.what_without_backtrace());
  }
}

}  // namespace

c10::Device TrainingDevice() { return torch::cuda::is_available() ? c10::Device(c10::kCUDA, 0) : c10::kCPU; }

absl::StatusOr<std::string> ChooseDevice(std::string_view wanted) {
  if (wanted == "cpu") return "cpu";
  if (!wanted.empty() && wanted != "auto" && wanted != "cuda")
    return InvalidArgument(NoSuch("device", wanted, {"auto", "cpu", "cuda"}).message());
  if (wanted == "cuda" && TrainingDevice().is_cpu())
    return FailedPrecondition(
        "this service has no CUDA device, or its LibTorch was built without CUDA; use `--device cpu`");
  return TrainingDevice().str();
}

bool HasFastBfloat16(c10::Device device) { return device.is_cuda() || __builtin_cpu_supports("avx512bf16"); }

absl::Status Infer(absl::FunctionRef<absl::Status()> work) {
  const torch::NoGradGuard no_gradients;
  return OnThisThread(work);
}

absl::Status Train(uint64_t seed, absl::FunctionRef<absl::Status()> work) {
  // Every step frees and takes the same large blocks. Handing them back to the kernel in between would cost a
  // page fault for each 4 KiB.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  return OnThisThread([&] {
    torch::manual_seed(seed);
    return work();
  });
}

}  // namespace tundish::neural
