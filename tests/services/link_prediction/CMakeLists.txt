tundish_test(kgtbrn_test SOURCES cuda_test.cc network_test.cc DEPS link_training neural PCH torch_pch)
tundish_test(link_prediction_test
  SOURCES blend_test.cc ranking_test.cc service_test.cc training_test.cc triple_file_test.cc
  DEPS knowledge_services link_model_protos link_prediction_service rule_service)
if(TUNDISH_FRONT_ENDS)
  tundish_test(link_accuracy_test SOURCES accuracy_test.cc DEPS link_prediction_service table_readers)
endif()
