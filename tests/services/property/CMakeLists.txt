add_subdirectory(method)
