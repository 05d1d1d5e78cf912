# How every library, program and test is declared:
#   tundish_library(NAME SOURCES a.cc... [DEPS public...] [PRIVATE_DEPS private...] [PCH precompiled_header])
# tundish_program and tundish_test take the same arguments. `ninja tidy` runs clang-tidy on each source that was
# recompiled since it last passed, and `ninja NAME_tidy` on one target's.
include(GoogleTest)
find_program(CLANG_TIDY clang-tidy)
add_custom_target(tests)
add_custom_target(tidy)

# A precompiled header that other targets reuse. They must be compiled with the same OPTIONS.
function(tundish_precompiled_header name header)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "DEPS;OPTIONS")
  file(CONFIGURE OUTPUT ${name}.cc CONTENT "")
  add_library(${name} STATIC ${CMAKE_CURRENT_BINARY_DIR}/${name}.cc)
  target_link_libraries(${name} PUBLIC Threads::Threads protobuf::libprotobuf ${arg_DEPS})
  target_compile_options(${name} PUBLIC ${arg_OPTIONS})
  target_precompile_headers(${name} PRIVATE ${header})
endfunction()

function(tundish_set_up_target name default_pch)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "PCH" "SOURCES;DEPS;PRIVATE_DEPS")
  if(NOT arg_PCH)
    set(arg_PCH ${default_pch})
  endif()
  target_sources(${name} PRIVATE ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_DEPS} PRIVATE ${arg_PRIVATE_DEPS} ${arg_PCH})
  target_precompile_headers(${name} REUSE_FROM ${arg_PCH})

  foreach(source IN LISTS arg_SOURCES)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.dir/${source}.o)
    add_custom_command(
      OUTPUT ${object}.tidy
      COMMAND ${CLANG_TIDY} --quiet -p ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${source}
      COMMAND ${CMAKE_COMMAND} -E touch ${object}.tidy
      DEPENDS ${object} ${PROJECT_SOURCE_DIR}/.clang-tidy
      COMMENT "clang-tidy ${name}: ${source}")
    list(APPEND stamps ${object}.tidy)
  endforeach()
  add_custom_target(${name}_tidy DEPENDS ${stamps})
  add_dependencies(tidy ${name}_tidy)
endfunction()

function(tundish_library name)
  add_library(${name} STATIC)
  tundish_set_up_target(${name} base_pch ${ARGN})
endfunction()

function(tundish_program name)
  add_executable(${name})
  tundish_set_up_target(${name} base_pch ${ARGN})
endfunction()

# Each test runs in a process of its own, unless TOGETHER names one CTest test for those that share a costly set-up.
function(tundish_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" TOGETHER "")
  add_executable(${name})
  tundish_set_up_target(${name} test_pch ${test_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE test_support GTest::gmock_main)
  if(test_TOGETHER)
    add_test(NAME ${test_TOGETHER} COMMAND ${name})
  else()
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
  endif()
  add_dependencies(tests ${name})
endfunction()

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
