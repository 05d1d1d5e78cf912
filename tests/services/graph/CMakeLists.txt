tundish_test(graph_test SOURCES fusion_test.cc graph_service_test.cc layout_test.cc mappings_test.cc
             ontology_test.cc questions_test.cc review_test.cc text_test.cc
             DEPS knowledge_services snapshot_follower)
if(TUNDISH_FRONT_ENDS)
  tundish_test(graph_accuracy_test SOURCES accuracy_test.cc DEPS knowledge_services table_readers)
endif()
