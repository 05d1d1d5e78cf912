tundish_storage_protos(evaluator_protos stored.proto)
tundish_library(rule_service
  SOURCES applied_rules.cc checkpoints.cc listing.cc mining.cc predictions.cc proofs.cc rule_jobs.cc rule_list.cc
          rule_service.cc rulings.cc
  DEPS jobs model_registry rule_mining server snapshot_follower
  PRIVATE_DEPS evaluator_protos)
tundish_program(tundish-reasoning-evaluator SOURCES main.cc DEPS rule_service)
