tundish_test(threads_test SOURCES threads_test.cc DEPS datasets graph_service learning)

# Short here; tools/stress runs the same tests at length.
tundish_test(fault_test SOURCES kill_test.cc storage_test.cc writers.cc DEPS works)
tundish_test(load_test TOGETHER TrainedStack.UnderLoadAndBadInput SOURCES bad_input_test.cc call_size_test.cc load_test.cc
             DEPS works)
foreach(test fault_test load_test)
  add_dependencies(${test} whole_stack)
endforeach()
