# Triples, scorers and ranks: what every method shares.
tundish_library(link_ranking
  SOURCES answer_index.cc frequency_scorer.cc link_data.cc ranking.cc relation_types.cc
  DEPS base)

tundish_library(kgtbrn
  SOURCES kgtbrn/attention.cc kgtbrn/batches.cc kgtbrn/branches.cc kgtbrn/encoder.cc kgtbrn/kgtbrn.cc
          kgtbrn/label_embedding.cc kgtbrn/label_grams.cc kgtbrn/neighbourhoods.cc kgtbrn/network_scorer.cc
          kgtbrn/settings.cc kgtbrn/trainer.cc
  DEPS link_ranking
  PRIVATE_DEPS neural
  PCH torch_pch)

tundish_storage_protos(link_model_protos stored_model.proto)
tundish_library(link_prediction_service
  SOURCES evaluation.cc graph_data.cc inferred_causes.cc link_jobs.cc link_model.cc link_prediction_service.cc
          predictions.cc predictor.cc root_causes.cc training.cc triple_file.cc
  DEPS jobs link_ranking model_registry server snapshot_follower
  PRIVATE_DEPS kgtbrn link_model_protos)
tundish_program(tundish-link-prediction SOURCES main.cc DEPS link_prediction_service)
