load("//tools/bazel:proto.bzl", "cc_grpc", "cc_proto")

package(default_visibility = ["//visibility:public"])

exports_files(["isokex/v1/key_exchange.proto"])

filegroup(
    name = "sources",
    srcs = glob(["**/*.proto"]),
)

cc_proto(
    name = "key_exchange",
    src = "isokex/v1/key_exchange.proto",
)

cc_grpc(
    name = "key_exchange_grpc",
    src = "isokex/v1/key_exchange.proto",
    messages = ":key_exchange",
)

cc_proto(
    name = "health",
    src = "grpc/health/v1/health.proto",
)

cc_grpc(
    name = "health_grpc",
    src = "grpc/health/v1/health.proto",
    messages = ":health",
)
