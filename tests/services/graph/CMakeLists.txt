tundish_test(graph_test SOURCES graph_service_test.cc layout_test.cc DEPS graph_service snapshot_follower)
