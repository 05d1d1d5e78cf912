add_subdirectory(failure)
add_subdirectory(vibration)

# Also used by the benchmarks, so they have no GoogleTest.
tundish_library(diagnosis_examples SOURCES examples.cc DEPS diagnosis_graph)
if(TUNDISH_FRONT_ENDS)
  tundish_library(reference_cases SOURCES reference_cases.cc DEPS diagnosis_service local_servers table_readers)
endif()
tundish_test(diagnosis_test SOURCES cases_test.cc graph_test.cc inference_test.cc service_test.cc tables_test.cc
             DEPS diagnosis_examples diagnosis_service)
if(TUNDISH_FRONT_ENDS)
  tundish_test(diagnosis_accuracy_test SOURCES accuracy_test.cc DEPS diagnosis_examples reference_cases)
endif()
add_subdirectory(unit_causes)
