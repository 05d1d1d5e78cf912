if(TUNDISH_FRONT_ENDS)
  # Also used by the benchmarks, so it has no GoogleTest.
  tundish_library(bearing_records SOURCES bearing_records.cc DEPS frame local_servers simulator table_readers vibration)
  tundish_test(vibration_test SOURCES record_test.cc vibration_test.cc DEPS bearing_records)
endif()
