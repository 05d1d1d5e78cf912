add_subdirectory(method)
if(TUNDISH_FRONT_ENDS)
  tundish_test(property_data_test SOURCES metallurgy_test.cc preparation_test.cc DEPS metallurgy property_data table_readers)
endif()
