tundish_test(releases_test SOURCES releases_test.cc DEPS table_readers)
add_dependencies(releases_test whole_stack)
