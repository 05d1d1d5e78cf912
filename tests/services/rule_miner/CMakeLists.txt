tundish_test(miner_test SOURCES miner_test.cc DEPS miner_service)
