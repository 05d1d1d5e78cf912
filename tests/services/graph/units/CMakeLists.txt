tundish_test(units_test SOURCES associations_test.cc import_test.cc unit_service_test.cc DEPS unit_service)
