tundish_test(unit_causes_test SOURCES confirmations_test.cc ranking_test.cc DEPS unit_causes)

if(TUNDISH_FRONT_ENDS)
  # Also used by the benchmarks, so it has no GoogleTest.
  tundish_library(planted_causes SOURCES planted.cc DEPS local_servers simulator)
  target_link_libraries(tundish-bench PUBLIC planted_causes)
  tundish_test(planted_causes_test SOURCES planted_test.cc DEPS planted_causes)
  add_dependencies(planted_causes_test tundish tundish-diagnosis tundish-graph)
endif()
