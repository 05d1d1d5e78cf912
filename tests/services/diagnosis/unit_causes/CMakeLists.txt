tundish_library(planted_causes SOURCES planted.cc DEPS local_servers simulator)
tundish_test(unit_causes_test SOURCES confirmations_test.cc ranking_test.cc  DEPS unit_causes)
