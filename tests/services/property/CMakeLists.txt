add_subdirectory(method)
if(TUNDISH_FRONT_ENDS)
  tundish_test(property_data_test SOURCES metallurgy_test.cc preparation_test.cc DEPS metallurgy property_data table_readers)
endif()
tundish_test(property_test SOURCES explanation_test.cc property_service_test.cc specifications_test.cc
             DEPS property_service simulator)
