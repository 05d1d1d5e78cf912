tundish_library(unit_commands SOURCES cause_commands.cc commands.cc genealogy_commands.cc play_commands.cc
  DEPS client frame knowledge_commands simulated_mes late_readers PCH cli_pch)
set(demo ${PROJECT_SOURCE_DIR}/deploy/demo/units)
set_source_files_properties(play_commands.cc PROPERTIES
  COMPILE_DEFINITIONS TUNDISH_DEMO_UNITS_DIR="${demo}"
  OBJECT_DEPENDS "${demo}/slab-caster.csv;${demo}/slab-caster-entities.csv")
