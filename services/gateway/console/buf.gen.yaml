version: v2
clean: true
inputs:
  - directory: ../../../protos
    paths: [../../../protos/tundish]
plugins:
  - local: node_modules/.bin/protoc-gen-es
    out: generated
    opt: [target=ts, json_types=true]
