tundish_library(snapshot
  SOURCES adjacency.cc builder.cc builder_merges.cc cause_chains.cc merges.cc messages.cc name_index.cc name_key.cc
          name_search.cc paths.cc schema.cc
          snapshot.cc snapshot_cache.cc
  DEPS base)
tundish_library(snapshot_follower SOURCES follower.cc DEPS snapshot client)
