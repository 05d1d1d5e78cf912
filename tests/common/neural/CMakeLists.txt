tundish_test(neural_test SOURCES neural_test.cc DEPS neural neural_protos PCH torch_pch)
