tundish_library(kgtbrn_kernels SOURCES kgtbrn/fused_branches.cc PRIVATE_DEPS hwy::hwy)
tundish_library(link_networks
  SOURCES blend/path_network.cc
          kgtbrn/attention.cc kgtbrn/batches.cc kgtbrn/branches.cc kgtbrn/encoder.cc kgtbrn/kgtbrn.cc
          kgtbrn/label_embedding.cc kgtbrn/neighbourhoods.cc kgtbrn/network_scorer.cc kgtbrn/settings.cc
          kgtbrn/trainer.cc
  DEPS link_evidence
  PRIVATE_DEPS kgtbrn_kernels neural
  PCH torch_pch)
tundish_library(link_evidence
  SOURCES blend/label_evidence.cc blend/label_index.cc blend/walks.cc kgtbrn/label_grams.cc
  DEPS rules)

tundish_storage_protos(link_model_protos stored_model.proto)
tundish_library(link_training
  SOURCES blend/blend.cc blend/cross_fitting.cc calibration.cc link_model.cc training.cc validation.cc
  DEPS link_networks rule_mining
  PRIVATE_DEPS link_model_protos)
tundish_library(link_prediction_service
  SOURCES inferred_causes.cc inferred_chains.cc link_jobs.cc link_prediction_service.cc plausibility.cc
          predictions.cc predictor.cc reasons.cc root_causes.cc suggestions.cc
  DEPS link_training server snapshot_follower)
tundish_program(tundish-link-prediction SOURCES main.cc DEPS link_prediction_service)
