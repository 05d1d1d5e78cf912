tundish_library(paper_networks SOURCES peers/paper_networks.cc peers/plain_branches.cc
  DEPS gcn link_training
  PRIVATE_DEPS neural
  PCH torch_pch)

# Each source registers its own benchmarks.
tundish_program(tundish-bench
  SOURCES cause_query.cc during_training.cc footprint.cc graph_files.cc import.cc interfaces.cc main.cc snapshot_memory.cc
          diagnosis_accuracy.cc diagnosis_networks.cc diagnosis_serving.cc rules.cc
          failure.cc knowledge.cc link_models.cc link_paper.cc link_sets.cc units.cc vibration.cc
          property_accuracy.cc property_memory.cc property_paper.cc property_serving.cc property_training.cc
          route_service.cc route_trees.cc
  DEPS bearing_records engine_scores route_references
       diagnosis_examples reference_cases
       graph_service unit_service local_servers paper_networks property_method reference_sets simulator table_readers SQLiteCpp
       works libpqxx::pqxx)
