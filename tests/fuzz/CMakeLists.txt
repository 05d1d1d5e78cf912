tundish_library(fuzz_targets
  SOURCES file_targets.cc graphs.cc table_targets.cc targets.cc text_targets.cc
  DEPS base
  PRIVATE_DEPS diagnosis_service failure gateway knowledge_services local_servers property_data route_history rules
               saved_files table_readers unit_service utf8_range::utf8_validity vibration)
tundish_test(fuzz_test SOURCES fuzz_test.cc DEPS fuzz_targets)

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  tundish_program(fuzzer SOURCES fuzzer.cc DEPS fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  add_dependencies(tests fuzzer)
endif()
