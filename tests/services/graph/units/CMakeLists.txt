tundish_test(units_test SOURCES associations_test.cc import_test.cc unit_service_test.cc DEPS unit_service)

# The example clients are built with the tests, which run them.
add_subdirectory(${PROJECT_SOURCE_DIR}/tools/examples ${PROJECT_BINARY_DIR}/tools/examples)
add_dependencies(tests mes-day)
