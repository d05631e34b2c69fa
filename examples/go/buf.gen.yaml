version: v2
inputs:
  - proto_file: ../../proto/isokex/v1/key_exchange.proto
plugins:
  - local: [go, tool, protoc-gen-go]
    out: .
    opt: &options
      - module=isokex/examples/go
      - Misokex/v1/key_exchange.proto=isokex/examples/go/isokexv1
  - local: [go, tool, protoc-gen-go-grpc]
    out: .
    opt: *options
