tundish_test(evaluator_test SOURCES evaluator_test.cc DEPS graph_service rule_service)
