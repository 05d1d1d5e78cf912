tundish_storage_protos(rules_protos rule_set.proto)
tundish_library(rules
  SOURCES evidence.cc fact_index.cc grounding.cc reasoner.cc rule_set.cc statement.cc
  DEPS learning links
  PRIVATE_DEPS rules_protos)
