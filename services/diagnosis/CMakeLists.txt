tundish_storage_protos(diagnosis_file_protos model_file.proto)
tundish_library(diagnosis_model_file SOURCES model_file.cc DEPS datasets PRIVATE_DEPS diagnosis_file_protos)

add_subdirectory(vibration)
tundish_program(tundish-diagnosis SOURCES main.cc DEPS diagnosis_model_file)
