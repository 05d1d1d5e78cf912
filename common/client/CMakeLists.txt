tundish_library(client SOURCES client.cc DEPS base table PRIVATE_DEPS gRPC::grpc++)
