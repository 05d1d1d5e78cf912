tundish_library(gcn_torch SOURCES gcn/torch_optimiser.cc DEPS learning hwy::hwy PRIVATE_DEPS neural PCH torch_pch)
tundish_library(gcn
  SOURCES gcn/design.cc gcn/forward_pass.cc gcn/fused_optimiser.cc gcn/kernels.cc gcn/networks.cc
  DEPS gcn_torch)

tundish_storage_protos(property_method_protos stored_model.proto)
tundish_library(property_method
  SOURCES calibration.cc cross_validation.cc feature_graphs.cc features.cc members.cc presets.cc ranking.cc
          regressor.cc report.cc router.cc selection.cc spread.cc target_data.cc train.cc
  DEPS gcn property_method_protos
  PRIVATE_DEPS metallurgy)
