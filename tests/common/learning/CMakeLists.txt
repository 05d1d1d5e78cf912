tundish_test(learning_test SOURCES clustering_test.cc forest_test.cc linear_test.cc statistics_test.cc DEPS learning ${LIGHTGBM})
