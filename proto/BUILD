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
    name = "policy",
    src = "isokex/v1/policy.proto",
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

cc_proto(
    name = "reflection",
    src = "grpc/reflection/v1/reflection.proto",
)

cc_binary(
    name = "write_outline",
    srcs = ["write_outline.cc"],
    visibility = ["//visibility:private"],
    deps = [
        "@env//:absl",
        "@env//:protobuf",
    ],
)

genrule(
    name = "outline_header",
    srcs = ["isokex/v1/key_exchange.proto"],
    outs = ["isokex/v1/outline.h"],
    cmd = """
        $(execpath @env//:bin/protoc) --proto_path=proto --include_source_info \\
            --descriptor_set_out=/dev/stdout $< | $(execpath :write_outline) >$@
    """,
    tools = [
        ":write_outline",
        "@env//:bin/protoc",
    ],
)

# The contract's enums, RPCs and fields, for checks at compile time.
cc_library(
    name = "outline",
    hdrs = ["isokex/v1/outline.h"],
    includes = ["."],
)
