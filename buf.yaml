version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
  ignore:
    # Its names are gRPC's.
    - proto/grpc/health
breaking:
  use:
    - FILE
