# What the example client in Python needs.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.13
  - grpcio=1.78
  - protobuf=6.33
