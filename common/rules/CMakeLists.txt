tundish_storage_protos(rules_protos rule_set.proto)
tundish_library(rules
  SOURCES conditions.cc evidence.cc fact_index.cc grounding.cc judge.cc reasoner.cc rule_model.cc rule_set.cc
          statement.cc
  DEPS learning links model_registry
  PRIVATE_DEPS rules_protos)
tundish_library(rule_mining
  SOURCES mining/chain_trials.cc mining/chain_weights.cc mining/entity_rules.cc mining/judge_training.cc
          mining/path_sampling.cc mining/questions.cc mining/round.cc
  DEPS rules)
