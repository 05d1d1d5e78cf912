#include "common/neural/tensor_storage.h"

#include <c10/util/safe_numerics.h>

#include <bit>
#include <cstring>

#include "common/base/status.h"
#include "common/base/stored_format.h"
#include "common/neural/tensors.pb.h"

namespace tundish::neural {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int kFormatVersion = 1;
using Stored = StoredTensors::Tensor;

absl::StatusOr<torch::Tensor> FromStored(const Stored& stored) {
  const torch::ScalarType type = stored.type() == Stored::TYPE_INT64 ? torch::kInt64 : torch::kFloat32;
  bool sound = stored.type() == Stored::TYPE_INT64 || stored.type() == Stored::TYPE_FLOAT32;
  uint64_t bytes = torch::elementSize(type);
  for (const int64_t size : stored.shape())
    sound = sound && size >= 0 && !c10::mul_overflows(bytes, static_cast<uint64_t>(size), &bytes);
  if (!sound || bytes != stored.data().size())
    return absl::DataLossError(absl::StrCat("tensor ", Quoted(stored.name()), " is damaged"));
  torch::Tensor tensor = torch::empty(torch::IntArrayRef(stored.shape().data(), stored.shape_size()), type);
  if (bytes > 0) std::memcpy(tensor.data_ptr(), stored.data().data(), bytes);
  return tensor;
}

}  // namespace

absl::StatusOr<std::string> SaveTensors(const NamedTensors& tensors) {
  StoredTensors all;
  all.set_format_version(kFormatVersion);
  for (const auto& [name, original] : tensors) {
    const torch::Tensor tensor = original.detach().cpu().contiguous();
    const bool whole = tensor.scalar_type() == torch::kInt64;
    if (!whole && tensor.scalar_type() != torch::kFloat32)
      return InvalidArgument("tensor ", Quoted(name), " is neither float32 nor int64");
    if (!tensor.isfinite().all().item<bool>())
      return InvalidArgument("tensor ", Quoted(name), " holds a number that is not finite");
    Stored& stored = *all.add_tensors();
    stored.set_name(name);
    stored.set_type(whole ? Stored::TYPE_INT64 : Stored::TYPE_FLOAT32);
    stored.mutable_shape()->Add(tensor.sizes().begin(), tensor.sizes().end());
    stored.set_data(std::string_view(static_cast<const char*>(tensor.data_ptr()), tensor.nbytes()));
  }
  std::string bytes;
  if (!all.SerializeToString(&bytes)) return absl::ResourceExhaustedError("the tensors take more than 2 GiB");
  return bytes;
}

absl::StatusOr<NamedTensors> LoadTensors(std::string_view bytes) {
  ASSIGN_OR_RETURN(const auto all, ParseStored<StoredTensors>(bytes, kFormatVersion));
  NamedTensors tensors;
  for (const Stored& stored : all.tensors()) {
    ASSIGN_OR_RETURN(tensors[stored.name()], FromStored(stored));
  }
  return tensors;
}

absl::StatusOr<torch::Tensor> RequireTensor(const NamedTensors& tensors, std::string_view name,
                                            torch::IntArrayRef shape, torch::ScalarType type) {
  const auto found = tensors.find(name);
  const auto fits = [](int64_t wanted, int64_t size) { return wanted == -1 || wanted == size; };
  if (found == tensors.end() || found->second.scalar_type() != type ||
      !std::ranges::equal(shape, found->second.sizes(), fits)) {
    return absl::DataLossError(
        absl::StrCat("tensor ", Quoted(name), " is missing or has the wrong shape or type"));
  }
  return found->second;
}

}  // namespace tundish::neural
