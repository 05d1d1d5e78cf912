tundish_test(gateway_test SOURCES gateway_test.cc DEPS gateway nlohmann_json::nlohmann_json)
