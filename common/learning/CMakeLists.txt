find_package(Eigen3 CONFIG REQUIRED GLOBAL)
find_package(hwy CONFIG REQUIRED GLOBAL)
find_library(LIGHTGBM _lightgbm REQUIRED)

tundish_library(learning
  SOURCES blending.cc boosting.cc clustering.cc conformal.cc extra_trees.cc forest.cc linear.cc metrics.cc parallel.cc
          principal_components.cc splits.cc statistics.cc
  DEPS base Eigen3::Eigen
  PRIVATE_DEPS hwy::hwy_contrib ${LIGHTGBM})
