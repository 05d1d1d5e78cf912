tundish_storage_protos(links_protos stored_data.proto)
tundish_library(links
  SOURCES answer_index.cc evaluation.cc frequency_scorer.cc graph_data.cc link_data.cc queries.cc ranking.cc
          relation_types.cc stored_data.cc triple_file.cc validation.cc
  DEPS base jobs links_protos snapshot table
  PRIVATE_DEPS Eigen3::Eigen)
