add_subdirectory(method)

# From tables to the method's problems.
tundish_library(route_history
  SOURCES column_roles.cc discovery.cc fork_inputs.cc giveaways.cc grades.cc history.cc names.cc plant.cc problems.cc
          results.cc settings.cc units.cc
  DEPS datasets route_method)

tundish_storage_protos(route_model_protos stored_model.proto)
tundish_library(route_service
  SOURCES adviser.cc answers.cc asked_units.cc explanation.cc fork_storage.cc monitor.cc route_model.cc
          route_service.cc rule_text.cc solving.cc training_job.cc
  DEPS route_history route_model_protos)
tundish_program(tundish-route SOURCES main.cc DEPS route_service)
