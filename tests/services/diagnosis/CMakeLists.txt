add_subdirectory(vibration)
