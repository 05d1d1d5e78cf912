tundish_library(kgtbrn
  SOURCES kgtbrn/attention.cc kgtbrn/batches.cc kgtbrn/branches.cc kgtbrn/encoder.cc kgtbrn/kgtbrn.cc
          kgtbrn/label_embedding.cc kgtbrn/label_grams.cc kgtbrn/neighbourhoods.cc kgtbrn/network_scorer.cc
          kgtbrn/settings.cc kgtbrn/trainer.cc
  DEPS links
  PRIVATE_DEPS neural
  PCH torch_pch)

tundish_storage_protos(link_model_protos stored_model.proto)
tundish_library(link_prediction_service
  SOURCES inferred_causes.cc link_jobs.cc link_model.cc link_prediction_service.cc
          predictions.cc predictor.cc root_causes.cc training.cc
  DEPS jobs links model_registry server snapshot_follower
  PRIVATE_DEPS kgtbrn link_model_protos)
tundish_program(tundish-link-prediction SOURCES main.cc DEPS link_prediction_service)
