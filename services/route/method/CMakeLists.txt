tundish_library(route_method
  SOURCES fork_model.cc gain.cc groupings.cc oblique_tree.cc outcome_model.cc policy.cc policy_tree.cc practice.cc
          split_search.cc
  DEPS learning
  PRIVATE_DEPS hwy::hwy_contrib)
