tundish_test(graph_test SOURCES graph_service_test.cc layout_test.cc review_test.cc
             DEPS knowledge_services snapshot_follower)
if(TUNDISH_FRONT_ENDS)
  tundish_test(graph_accuracy_test SOURCES accuracy_test.cc DEPS knowledge_services table_readers)
endif()
