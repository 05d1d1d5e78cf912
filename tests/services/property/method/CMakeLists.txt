tundish_test(property_method_test SOURCES gcn_test.cc regressor_test.cc DEPS metallurgy property_method)
if(TUNDISH_FRONT_ENDS)
  # Also used by the benchmarks, so it has no GoogleTest.
  tundish_library(reference_sets SOURCES reference_sets.cc DEPS local_servers property_data table_readers)
  tundish_test(property_accuracy_test SOURCES accuracy_test.cc DEPS property_method reference_sets)
endif()
