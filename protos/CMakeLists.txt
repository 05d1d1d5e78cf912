set(protos
    grpc/health/v1/health.proto
    tundish/common/v1/access.proto
    tundish/common/v1/audit.proto
    tundish/common/v1/datasets.proto
    tundish/common/v1/jobs.proto
    tundish/common/v1/models.proto
    tundish/common/v1/table.proto
    tundish/diagnosis/v1/card.proto
    tundish/diagnosis/v1/diagnosis.proto
    tundish/diagnosis/v1/failure.proto
    tundish/diagnosis/v1/vibration.proto
    tundish/diagnosis/v1/unit_causes.proto
    tundish/graph/v1/changes.proto
    tundish/graph/v1/documents.proto
    tundish/graph/v1/fusion.proto
    tundish/graph/v1/mappings.proto
    tundish/graph/v1/ontology.proto
    tundish/graph/v1/questions.proto
    tundish/graph/v1/review.proto
    tundish/graph/v1/units.proto
    tundish/graph/v1/graph_service.proto
    tundish/graph/v1/resources.proto
    tundish/link_prediction/v1/link_prediction.proto
    tundish/property/v1/card.proto
    tundish/reasoning_evaluator/v1/reasoning_evaluator.proto
    tundish/rule_miner/v1/rule_miner.proto
    tundish/property/v1/property.proto
    tundish/route/v1/card.proto
    tundish/route/v1/route.proto)

# Shared, so that every descriptor is there for reflection and the gateway whether or not code names it.
# No stubs are generated: common/server and common/client work from the descriptors.
add_library(protos SHARED ${protos})
set_target_properties(protos PROPERTIES OUTPUT_NAME tundish_protos)
protobuf_generate(TARGET protos IMPORT_DIRS ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(protos SYSTEM PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>
                           $<INSTALL_INTERFACE:include>)
target_link_libraries(protos PUBLIC protobuf::libprotobuf PRIVATE base_pch)
target_compile_options(protos PRIVATE -w)
# Spares each program thousands of look-ups as it starts.
target_link_options(protos PRIVATE LINKER:-Bsymbolic-functions)
target_precompile_headers(protos REUSE_FROM base_pch)

# The same descriptors with their comments, which compiled descriptors lack.
set(descriptor_set ${CMAKE_CURRENT_BINARY_DIR}/tundish.binpb)
add_custom_command(
  OUTPUT ${descriptor_set}
  COMMAND protobuf::protoc --include_source_info --include_imports -o ${descriptor_set} ${protos}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${protos})
add_custom_target(descriptor_set DEPENDS ${descriptor_set})
set(TUNDISH_DESCRIPTOR_SET ${descriptor_set} PARENT_SCOPE)
