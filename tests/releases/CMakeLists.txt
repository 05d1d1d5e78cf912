tundish_test(releases_test SOURCES releases_test.cc DEPS table_readers)
add_dependencies(releases_test tundish tundish-graph tundish-link-prediction tundish-property tundish-diagnosis
                 tundish-route tundish-reasoning-evaluator tundish-rule-miner tundish-gateway)
