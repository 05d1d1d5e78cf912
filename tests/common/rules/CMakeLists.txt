tundish_test(rules_test SOURCES rules_test.cc DEPS rules)
