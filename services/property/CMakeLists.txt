tundish_library(metallurgy SOURCES metallurgy.cc)
add_subdirectory(method)

# From tables to the method's inputs.
tundish_library(property_data
  SOURCES cleaning.cc coil_encoder.cc column_names.cc column_roles.cc heats.cc preparation.cc specification_sheet.cc
  DEPS frame learning)

tundish_storage_protos(property_model_protos stored_model.proto)
tundish_library(property_service
  SOURCES answers.cc design.cc design_answer.cc drift.cc metallurgy_answers.cc monitor.cc past_coils.cc
          property_model.cc property_service.cc shapley.cc specifications.cc training_job.cc
  DEPS datasets metallurgy property_data property_method property_model_protos)
tundish_program(tundish-property SOURCES main.cc DEPS property_service)
