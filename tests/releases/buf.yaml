# The messages that are stored, never sent. No outsider compiles them, so only their bytes must stay readable.
version: v2
modules:
  - path: .
    includes: [common, services]
    excludes: [services/gateway]
breaking:
  use: [WIRE]
