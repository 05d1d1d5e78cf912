# The Python peers. Only the benchmarks that run them install this.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.13
  # The same LibTorch, BLAS and LightGBM as in the toolchain.
  - pytorch=2.10.0=cpu_generic*
  - libblas=3.11=*openblas
  - libopenblas=0.3.34=openmp*
  - lightgbm=4.7.0
  - liblightgbm=4.7.0=cpu*
  - numpy=2
  - pyagrum=2.3.2
  - scikit-learn=1
  - grpcio=1.78
  - protobuf=6.33
