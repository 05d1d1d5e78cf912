tundish_library(unit_commands SOURCES association_command.cc cause_commands.cc commands.cc genealogy_commands.cc
  DEPS client demo_commands frame knowledge_commands late_readers PCH cli_pch)
