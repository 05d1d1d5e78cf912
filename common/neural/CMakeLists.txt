# LibTorch warns when it does not find this static library of its profiler, which its target does not use.
set(kineto_LIBRARY unused)
find_package(Torch CONFIG REQUIRED GLOBAL)
# The runtime that LibTorch loads. CMake's OpenMP target would also add compiler flags, which nothing needs.
find_library(OPENMP_RUNTIME NAMES gomp libgomp.so.1 REQUIRED)

tundish_precompiled_header(torch_pch pch.h DEPS torch absl::statusor absl::flat_hash_map absl::flat_hash_set
                           absl::str_format absl::strings)

tundish_storage_protos(neural_protos tensors.proto)
tundish_library(neural
  SOURCES runtime.cc tensor_storage.cc training_loop.cc
  DEPS base
  PRIVATE_DEPS neural_protos ${OPENMP_RUNTIME}
  PCH torch_pch)
