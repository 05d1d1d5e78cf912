tundish_library(unit_commands SOURCES commands.cc DEPS client simulator table_readers PCH cli_pch)
