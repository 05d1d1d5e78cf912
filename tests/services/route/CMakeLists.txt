if(TUNDISH_FRONT_ENDS)
  # Also used by the benchmarks, so it has no GoogleTest.
  tundish_library(route_references SOURCES references.cc DEPS frame local_servers route_method simulator table_readers)
  tundish_test(route_test SOURCES fork_model_test.cc history_test.cc route_service_test.cc tree_test.cc
               DEPS route_references route_service)
endif()
