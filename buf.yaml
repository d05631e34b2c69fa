version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
  ignore:
    # Their names are gRPC's.
    - proto/grpc
breaking:
  use:
    - FILE
