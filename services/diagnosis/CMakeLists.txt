tundish_storage_protos(diagnosis_file_protos model_file.proto)
tundish_library(diagnosis_model_file SOURCES model_file.cc DEPS datasets PRIVATE_DEPS diagnosis_file_protos)

add_subdirectory(failure)
add_subdirectory(unit_causes)
add_subdirectory(vibration)

tundish_storage_protos(diagnosis_model_protos stored_model.proto)
tundish_library(diagnosis_inference
  SOURCES inference/belief_propagation.cc inference/bif.cc inference/elimination.cc inference/junction_tree.cc
          inference/network_reasoner.cc
  DEPS base table)
tundish_library(diagnosis_graph
  SOURCES graph/causal_order.cc graph/fault_graph.cc graph/graph_reader.cc graph/missing_signs.cc graph/noisy_or.cc
          graph/refinement.cc graph/vocabulary.cc
  DEPS diagnosis_inference diagnosis_model_protos frame learning snapshot)
tundish_library(diagnosis_cases
  SOURCES cases/case_reasoner.cc cases/case_set.cc cases/classifier.cc cases/mixtures.cc cases/normal_scale.cc
          cases/past_cases.cc cases/pool.cc cases/tan.cc cases/train_classifier.cc
  DEPS diagnosis_model_protos learning)
tundish_library(diagnosis_service
  SOURCES answer_table.cc answers.cc diagnosis_model.cc diagnosis_service.cc explanation.cc outcomes.cc
          tables/case_columns.cc tables/case_knowledge.cc tables/case_table.cc tables/sign_reader.cc tables/words.cc
          training.cc training_job.cc
  DEPS diagnosis_cases diagnosis_graph diagnosis_model_file snapshot_follower)
tundish_program(tundish-diagnosis SOURCES main.cc DEPS diagnosis_service failure unit_causes vibration)
