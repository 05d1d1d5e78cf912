find_library(SNDFILE sndfile REQUIRED)

tundish_library(vibration
  SOURCES bearing_geometry.cc envelope.cc fourier.cc overall.cc record.cc record_table.cc spectrum.cc vibration.cc
  DEPS frame server Eigen3::Eigen
  PRIVATE_DEPS hwy::hwy_contrib ${SNDFILE})
