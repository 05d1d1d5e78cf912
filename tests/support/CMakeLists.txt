# Tests spend their time in the libraries, so their own code is not worth optimising.
tundish_precompiled_header(test_pch pch.h DEPS GTest::gmock absl::statusor absl::flat_hash_map absl::flat_hash_set
                           absl::time absl::str_format absl::strings OPTIONS -O0)

# Also used by the benchmarks, so it has no GoogleTest.
tundish_library(local_servers SOURCES free_port.cc paths.cc postgres.cc processes.cc raw_http.cc stack.cc
                DEPS base client)
target_compile_definitions(local_servers PRIVATE TUNDISH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

tundish_library(test_support SOURCES fixtures.cc test_server.cc DEPS base client local_servers server snapshot store table
                PCH test_pch)

if(TUNDISH_FRONT_ENDS)
  tundish_library(works SOURCES features.cc works.cc DEPS local_servers PRIVATE_DEPS table_readers)
endif()
find_package(ZLIB REQUIRED)
tundish_library(saved_files SOURCES saved_files.cc DEPS base PRIVATE_DEPS ICU::uc ZLIB::ZLIB)
