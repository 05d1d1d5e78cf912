tundish_test(limits_test SOURCES bombs.cc limits_test.cc trials.cc
             DEPS saved_files Arrow::arrow_shared Parquet::parquet_shared)
add_dependencies(limits_test tundish tundish-graph)
