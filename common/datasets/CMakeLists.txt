tundish_library(frame SOURCES frame.cc non_inputs.cc times.cc DEPS base table)
tundish_storage_protos(datasets_protos training.proto)
tundish_library(datasets
  SOURCES answer_log.cc dataset_service.cc dataset_store.cc learner_process.cc stores.cc training_rows.cc upkeep.cc
  DEPS datasets_protos frame model_registry server store)
