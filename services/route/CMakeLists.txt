add_subdirectory(method)
tundish_program(tundish-route SOURCES main.cc DEPS datasets)
