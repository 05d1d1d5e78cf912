cmake_minimum_required(VERSION 3.25)
project(tundish VERSION 0.1.0 LANGUAGES C CXX)

option(TUNDISH_FRONT_ENDS "Build the CLI, the gateway and the file readers, which need Arrow and Node.js" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_LIBDIR lib)
# The same in the build and when installed. To make room for a change, CMake would add an empty entry, which has
# programs look for libraries in the current folder.
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

# Abseil was built with NDEBUG, and its Mutex links only against code that was too.
add_compile_definitions(NDEBUG)
add_compile_options(-fPIC -Wall -Wextra -Wno-missing-field-initializers -Wno-sign-compare -Werror
                    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
add_link_options(LINKER:--as-needed)
include_directories(${PROJECT_SOURCE_DIR})

find_package(Threads REQUIRED)
find_package(Protobuf CONFIG REQUIRED)
find_package(gRPC CONFIG REQUIRED)
find_package(GTest CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

enable_testing()
include(cmake/targets.cmake)
include(cmake/cli11.cmake)

add_subdirectory(protos)
add_subdirectory(common)
add_subdirectory(services/graph)
add_subdirectory(services/link_prediction)
add_subdirectory(services/property)
add_subdirectory(services/diagnosis)
add_subdirectory(services/route)
add_subdirectory(services/reasoning_evaluator)
add_subdirectory(services/rule_miner)

if(TUNDISH_FRONT_ENDS)
  add_subdirectory(services/gateway)
  add_subdirectory(tools/cli)
  add_subdirectory(tools/benchmarks EXCLUDE_FROM_ALL)
endif()
add_subdirectory(tools/simulator)
add_subdirectory(tests EXCLUDE_FROM_ALL)
include(cmake/install.cmake)
