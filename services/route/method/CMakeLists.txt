tundish_library(route_method
  SOURCES class_tree.cc fork_model.cc gain.cc groupings.cc oblique_tree.cc outcome_model.cc policy.cc policy_tree.cc
          practice.cc refitting.cc split_search.cc
  DEPS learning
  PRIVATE_DEPS hwy::hwy_contrib)
