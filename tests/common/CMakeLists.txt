tundish_test(base_test SOURCES base/text_test.cc)
tundish_test(table_test SOURCES datasets/times_test.cc table/table_test.cc DEPS frame)
tundish_test(store_test SOURCES store/store_test.cc)
tundish_test(server_test SOURCES server/server_test.cc)
tundish_test(model_registry_test SOURCES model_registry/registry_test.cc DEPS model_registry)
tundish_test(snapshot_test SOURCES snapshot/builder_test.cc snapshot/cause_chains_test.cc snapshot/name_search_test.cc)

tundish_program(test_worker SOURCES jobs/worker_main.cc DEPS jobs)
tundish_test(jobs_test SOURCES jobs/jobs_test.cc DEPS jobs)
target_compile_definitions(jobs_test PRIVATE TEST_WORKER="$<TARGET_FILE:test_worker>")
add_dependencies(jobs_test test_worker)

if(TUNDISH_FRONT_ENDS)
  tundish_test(table_readers_test SOURCES table_readers/delimited_test.cc table_readers/workbook_test.cc
               DEPS saved_files table_readers)
endif()
