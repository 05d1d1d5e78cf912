# LibTorch warns when it does not find this static library of its profiler, which its target does not use.
set(kineto_LIBRARY unused)
find_package(Torch CONFIG REQUIRED GLOBAL)
# The runtime that LibTorch loads. CMake's OpenMP target would also add compiler flags, which nothing needs.
find_library(OPENMP_RUNTIME NAMES gomp libgomp.so.1 REQUIRED)

tundish_precompiled_header(torch_pch pch.h DEPS torch absl::statusor absl::flat_hash_map absl::flat_hash_set
                           absl::str_format absl::strings)

# A library of messages that are stored, never sent. Its header is included by its path in the repository.
function(tundish_storage_protos name proto)
  add_library(${name} STATIC ${proto})
  protobuf_generate(TARGET ${name} IMPORT_DIRS ${PROJECT_SOURCE_DIR} PROTOC_OUT_DIR ${PROJECT_BINARY_DIR}/generated)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
  target_include_directories(${name} SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(${name} PRIVATE base_pch)
  target_compile_options(${name} PRIVATE -w)
  target_precompile_headers(${name} REUSE_FROM base_pch)
endfunction()

tundish_storage_protos(neural_protos tensors.proto)
tundish_library(neural
  SOURCES runtime.cc tensor_storage.cc training_loop.cc
  DEPS base
  PRIVATE_DEPS neural_protos ${OPENMP_RUNTIME}
  PCH torch_pch)
