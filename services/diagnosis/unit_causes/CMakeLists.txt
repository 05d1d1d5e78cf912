tundish_library(unit_causes
  SOURCES cause_ranker.cc confirmations.cc explanations.cc sharpening.cc unit_cause_service.cc
  DEPS diagnosis_graph server snapshot_follower store)
