tundish_library(graph_service
  SOURCES bare_triples.cc default_roles.cc draft.cc edits.cc exporter.cc graph_service.cc graph_service_reads.cc
          graph_store.cc graphs.cc importer.cc layout.cc
  DEPS server snapshot store table)
add_subdirectory(units)
tundish_program(tundish-graph SOURCES main.cc DEPS graph_service unit_service)
