if(TUNDISH_FRONT_ENDS)
  # Also used by the benchmarks, so it has no GoogleTest.
  tundish_library(route_references SOURCES references.cc DEPS frame local_servers route_method simulator table_readers)
endif()
