# Arrow brings some eighty libraries, which take 10 MiB, and longer to load than most commands take to run. So the command
# line and the gateway link late_readers instead of table_readers, and that loads this module when the first file is read.
add_library(tundish_readers MODULE)
tundish_set_up_target(tundish_readers base_pch SOURCES module.cc PRIVATE_DEPS table_readers)
target_link_options(tundish_readers PRIVATE LINKER:--exclude-libs,ALL)

tundish_library(late_readers SOURCES late_readers.cc DEPS base table PRIVATE_DEPS ${CMAKE_DL_LIBS})
target_compile_definitions(late_readers PRIVATE TUNDISH_READERS="$<TARGET_FILE_NAME:tundish_readers>")
