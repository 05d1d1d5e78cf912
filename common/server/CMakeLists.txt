find_package(prometheus-cpp CONFIG REQUIRED GLOBAL)

tundish_library(tokens SOURCES tokens.cc DEPS base)
tundish_library(server
  SOURCES audit_service.cc metrics.cc process.cc server.cc
  DEPS base client store table tokens
  PRIVATE_DEPS absl::crc32c gRPC::grpc++ gRPC::grpc++_reflection prometheus-cpp::pull cli11)
target_compile_definitions(server PRIVATE TUNDISH_VERSION="${PROJECT_VERSION}")
