tundish_library(metallurgy SOURCES metallurgy.cc)
add_subdirectory(method)
