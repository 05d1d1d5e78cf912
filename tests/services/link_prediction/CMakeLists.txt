tundish_test(kgtbrn_test SOURCES network_test.cc DEPS kgtbrn neural PCH torch_pch)
tundish_test(link_prediction_test
  SOURCES ranking_test.cc service_test.cc training_test.cc triple_file_test.cc
  DEPS graph_service link_model_protos link_prediction_service)
if(TUNDISH_FRONT_ENDS)
  tundish_test(link_accuracy_test SOURCES accuracy_test.cc DEPS link_prediction_service table_readers)
endif()
