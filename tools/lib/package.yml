# What tools/package needs besides the toolchain.
channels: [conda-forge, nodefaults]
dependencies: [patchelf=0.17]
