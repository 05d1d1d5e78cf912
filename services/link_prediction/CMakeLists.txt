tundish_library(link_prediction_service
  SOURCES link_prediction_service.cc root_causes.cc
  DEPS jobs model_registry server snapshot_follower)
tundish_program(tundish-link-prediction SOURCES main.cc DEPS link_prediction_service)
