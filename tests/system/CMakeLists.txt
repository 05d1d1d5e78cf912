tundish_test(system_test SOURCES command_line_test.cc crash_test.cc diagnosis_test.cc
             failure_test.cc knowledge_test.cc manual_test.cc route_test.cc rules_test.cc units_test.cc
             operations_test.cc replicas_test.cc structure_test.cc toolchain_test.cc)
add_dependencies(system_test whole_stack)
add_test(NAME Monitoring.HasAlertsThatPassTheirTests COMMAND ${PROJECT_SOURCE_DIR}/tests/deploy/alerts)

tundish_test(files_test SOURCES file_forms.cc files_test.cc DEPS saved_files)
add_dependencies(files_test whole_stack)
