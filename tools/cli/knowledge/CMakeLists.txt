tundish_library(knowledge_commands SOURCES commands.cc proposing.cc review_commands.cc DEPS client table_readers PCH cli_pch)
