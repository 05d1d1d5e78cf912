if(TUNDISH_FRONT_ENDS)
  # Also used by the benchmarks, so it has no GoogleTest.
  tundish_library(engine_scores SOURCES engine_scores.cc DEPS failure local_servers table_readers)
  tundish_test(failure_test SOURCES failure_service_test.cc method_test.cc preparation_test.cc DEPS engine_scores simulator)
endif()
