tundish_library(jobs SOURCES dispatcher.cc job_service.cc job_store.cc worker.cc DEPS base server store)
