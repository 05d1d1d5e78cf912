# The whole toolchain. tools/env installs it, keyed by this file's hash.
channels: [conda-forge, nodefaults]
dependencies:
  # Clang takes its standard library from GCC: keep the two GCC packages on one version.
  - clangxx=22.1
  - clang-tools=22.1
  - compiler-rt=22.1
  - gcc_impl_linux-64=14.4
  - libstdcxx-devel_linux-64=14.4
  - sysroot_linux-64=2.28
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - mold=2.40
  # OpenBLAS multiplies matrices twice as fast as MKL on AMD processors.
  - libtorch=2.10.0=cpu_generic*
  - libblas=3.11=*openblas
  - libopenblas=0.3.34=openmp*
  # gRPC 1.80 conflicts with Arrow.
  - libgrpc=1.78.1
  - libprotobuf=6.33.5
  - libabseil=20260107.1
  - openssl=3.6
  - prometheus-cpp=1.3.0
  - spdlog=1.17.0
  - sqlitecpp=3.3.3
  - libsqlite=3.54
  - libpqxx=8.0.1
  - libpq=18.6
  - postgresql=18.6
  - libarrow=24.0.0=*cpu
  - libparquet=24.0.0
  - freexl=2.0.0
  - libzip=1.12
  - expat=2.8
  - icu=78.3
  - cpp-httplib=0.43.2
  - nlohmann_json=3.12.0
  - cli11=2.7.2
  - indicators=2.3
  - eigen=5.0.1
  - libhwy=1.4.0
  - liblightgbm=4.7.0=cpu*
  - libsndfile=1.2.2
  - gtest=1.17.0
  - gmock=1.17.0
  - rapidcheck=2023.4.13
  - buf=1.66.0
  - grpcurl=1.9.3
  - prometheus=2.34.0
  - nodejs=26.2
  - shellcheck=0.11.0
