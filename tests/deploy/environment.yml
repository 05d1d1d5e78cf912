# What the deployment checks need besides the toolchain.
channels: [conda-forge, nodefaults]
dependencies:
  - docker-compose=5
  - kubernetes-server=1.34
  - kubernetes-client=1.34
  - etcd=3.4
