tundish_library(written_json SOURCES json.cc DEPS base)
tundish_library(graph_service
  SOURCES bare_triples.cc default_roles.cc draft.cc earlier_imports.cc edits.cc exporter.cc graph_service.cc
          graph_service_reads.cc graph_store.cc graphs.cc import_report.cc importer.cc layout.cc
          row_descriptions.cc
          mappings/cells.cc mappings/mapping_service.cc mappings/neo4j.cc mappings/sheet_layout.cc
          ontology/checks.cc ontology/cycles.cc ontology/meanings.cc ontology/values.cc ontology/violations.cc
  DEPS server snapshot store table written_json)
tundish_storage_protos(text_model_protos text/model/stored.proto)
tundish_library(text_model
  SOURCES text/tokens.cc text/model/annotation.cc text/model/features.cc text/model/linear.cc
          text/model/segmenter.cc text/model/text_model.cc text/model/trainer.cc
  DEPS snapshot text_model_protos written_json
  PRIVATE_DEPS ICU::uc)
tundish_library(knowledge_services
  SOURCES services.cc
          ontology/ontology_service.cc ontology/proposal.cc ontology/validation.cc
          review/decisions.cc review/proposals.cc review/queue.cc review/review_service.cc
          fusion/duplicates.cc fusion/fusion_service.cc fusion/word_variants.cc
          questions/ask.cc questions/fact_answers.cc questions/intent.cc questions/pieces.cc
          questions/record_answers.cc questions/records.cc questions/reply.cc questions/vocabulary.cc
          text/document_service.cc text/document_store.cc text/names.cc text/phrases.cc text/reading.cc
          text/training_job.cc
  DEPS graph_service jobs model_registry text_model)
set(ontologies ${PROJECT_SOURCE_DIR}/deploy/ontologies)
file(GLOB ontology_files ${ontologies}/*.json)
target_compile_definitions(knowledge_services PRIVATE TUNDISH_ONTOLOGIES_DIR="${ontologies}")
set_source_files_properties(ontology/ontology_service.cc PROPERTIES OBJECT_DEPENDS "${ontology_files}")
add_subdirectory(units)
tundish_program(tundish-graph SOURCES main.cc DEPS knowledge_services unit_service)
