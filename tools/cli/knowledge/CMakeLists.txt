tundish_library(knowledge_commands
  SOURCES ask_command.cc commands.cc fusion_commands.cc import_command.cc mapping_commands.cc ontology_commands.cc
          proposing.cc review_commands.cc text_commands.cc
  DEPS client late_readers
  PCH cli_pch)
