# `cmake --install` has two components. runtime is the programs, to which tools/package adds the libraries that they load.
# development is the protos, and a client library that find_package(tundish) finds.
include(CMakePackageConfigHelpers)

set(programs tundish-graph tundish-link-prediction tundish-property tundish-diagnosis tundish-route
             tundish-reasoning-evaluator tundish-rule-miner tundish-simulator)
if(TUNDISH_FRONT_ENDS)
  list(APPEND programs tundish tundish-gateway)
  install(TARGETS tundish_readers LIBRARY DESTINATION lib COMPONENT runtime)
endif()
install(TARGETS ${programs} RUNTIME COMPONENT runtime)
install(TARGETS protos EXPORT tundish LIBRARY COMPONENT runtime)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION share/tundish COMPONENT runtime)
install(DIRECTORY docs DESTINATION share/tundish COMPONENT runtime)

file(CONFIGURE OUTPUT tundish_client.cc CONTENT "")
add_library(tundish_client SHARED ${PROJECT_BINARY_DIR}/tundish_client.cc)
target_link_libraries(tundish_client PUBLIC protos absl::statusor absl::time absl::strings)
target_link_libraries(tundish_client PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,client>)
target_compile_features(tundish_client PUBLIC cxx_std_20)
target_compile_definitions(tundish_client INTERFACE NDEBUG)
set_target_properties(tundish_client PROPERTIES EXPORT_NAME client)
install(TARGETS tundish_client EXPORT tundish LIBRARY COMPONENT development INCLUDES DESTINATION include)
install(FILES common/client/client.h DESTINATION include/common/client COMPONENT development)
install(FILES common/table/table.h DESTINATION include/common/table COMPONENT development)
install(DIRECTORY ${PROJECT_BINARY_DIR}/protos/tundish DESTINATION include COMPONENT development
        FILES_MATCHING PATTERN *.pb.h)
install(DIRECTORY protos/ DESTINATION share/tundish/protos COMPONENT development FILES_MATCHING PATTERN *.proto)
install(EXPORT tundish NAMESPACE tundish:: FILE tundish-targets.cmake DESTINATION lib/cmake/tundish COMPONENT development)
write_basic_package_version_file(tundish-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/tundish-config.cmake ${PROJECT_BINARY_DIR}/tundish-config-version.cmake
        DESTINATION lib/cmake/tundish COMPONENT development)
