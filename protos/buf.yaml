version: v2
lint:
  use: [STANDARD, COMMENT_FIELD, COMMENT_RPC, COMMENT_SERVICE, COMMENT_ENUM_VALUE]
  # gRPC fixes the names of the health protocol.
  ignore: [grpc]
