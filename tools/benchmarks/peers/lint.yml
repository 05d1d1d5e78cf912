# What checks the peers' source, without the peers' libraries.
channels: [conda-forge, nodefaults]
dependencies:
  - ruff=0.15
  - mypy=1.19
