tundish_test(limits_test SOURCES bench.cc bombs.cc limits_test.cc plant_trials.cc trials.cc
             DEPS links saved_files Arrow::arrow_shared Parquet::parquet_shared)
add_dependencies(limits_test whole_stack)
