# Gives tundish::protos, the messages, and tundish::client, which calls a service with them.
include(CMakeFindDependencyMacro)
find_dependency(Protobuf CONFIG)
include(${CMAKE_CURRENT_LIST_DIR}/tundish-targets.cmake)
