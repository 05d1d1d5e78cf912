tundish_test(gateway_test SOURCES gateway_test.cc DEPS gateway table_readers nlohmann_json::nlohmann_json)
