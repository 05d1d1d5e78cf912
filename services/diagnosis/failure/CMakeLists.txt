tundish_storage_protos(failure_protos stored.proto)
tundish_library(failure
  SOURCES failure_model.cc failure_service.cc fleet.cc kalman.cc lives.cc machine.cc machine_store.cc predictions.cc
          preparation.cc readings.cc sensors.cc survival.cc training.cc training_job.cc
  DEPS diagnosis_model_file failure_protos learning)
