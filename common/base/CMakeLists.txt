find_package(ICU REQUIRED COMPONENTS uc i18n GLOBAL)
find_package(OpenSSL REQUIRED)
find_package(spdlog CONFIG REQUIRED)

tundish_precompiled_header(base_pch pch.h DEPS absl::statusor absl::flat_hash_map absl::flat_hash_set absl::time
                           absl::str_format absl::strings)
tundish_library(base
  SOURCES address.cc crypto.cc encodings.cc enum_words.cc files.cc log.cc paging.cc rpc_methods.cc status.cc subprocess.cc text.cc token_file.cc
  DEPS protos
  PRIVATE_DEPS ICU::uc OpenSSL::Crypto spdlog::spdlog)
