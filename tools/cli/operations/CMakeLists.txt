find_package(OpenSSL REQUIRED)
tundish_library(operation_commands
  SOURCES backup_commands.cc certificates.cc secret_commands.cc watch_commands.cc
  DEPS client store late_readers tokens
  PRIVATE_DEPS absl::crc32c OpenSSL::Crypto
  PCH cli_pch)
