# The stubs that an integrator makes with protoc. The messages' code is in the library `protos` already.
set(protos ${PROJECT_SOURCE_DIR}/protos)
add_library(example_stubs STATIC)
protobuf_generate(
  TARGET example_stubs
  PROTOS ${protos}/tundish/common/v1/datasets.proto ${protos}/tundish/graph/v1/units.proto
         ${protos}/tundish/property/v1/property.proto ${protos}/tundish/route/v1/route.proto
  IMPORT_DIRS ${protos}
  LANGUAGE grpc
  GENERATE_EXTENSIONS .grpc.pb.h .grpc.pb.cc
  PLUGIN protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
target_include_directories(example_stubs SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(example_stubs PUBLIC protos gRPC::grpc++ PRIVATE base_pch)
target_compile_options(example_stubs PRIVATE -w)
target_precompile_headers(example_stubs REUSE_FROM base_pch)

tundish_program(mes-day SOURCES mes_day.cc DEPS example_stubs)
