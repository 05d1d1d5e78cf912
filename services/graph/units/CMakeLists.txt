tundish_library(unit_service SOURCES unit_service.cc DEPS server store table)
