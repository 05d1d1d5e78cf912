tundish_library(frame SOURCES frame.cc non_inputs.cc DEPS base table)
tundish_library(datasets SOURCES answer_log.cc dataset_service.cc dataset_store.cc DEPS frame model_registry server store)
