tundish_library(demo_commands SOURCES graphs.cc models.cc plant.cc DEPS client simulated_mes late_readers PCH cli_pch)
set(demo ${PROJECT_SOURCE_DIR}/deploy/demo)
file(GLOB_RECURSE demo_files ${demo}/*.csv ${demo}/*.txt ${PROJECT_SOURCE_DIR}/deploy/mappings/*.json)
set_source_files_properties(graphs.cc PROPERTIES COMPILE_DEFINITIONS TUNDISH_DEMO_DIR="${demo}" OBJECT_DEPENDS "${demo_files}")
