tundish_library(model_registry SOURCES live_models.cc model_service.cc registry.cc DEPS base jobs server store)
