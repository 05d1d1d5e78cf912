tundish_library(graph_service
  SOURCES bare_triples.cc default_roles.cc draft.cc edits.cc exporter.cc graph_service.cc graph_service_reads.cc
          graph_store.cc graphs.cc importer.cc layout.cc
  DEPS server snapshot store table)
tundish_library(knowledge_services
  SOURCES review/decisions.cc review/proposals.cc review/queue.cc review/review_service.cc services.cc
  DEPS graph_service jobs model_registry)
add_subdirectory(units)
tundish_program(tundish-graph SOURCES main.cc DEPS knowledge_services unit_service)
