load("//tools/bazel:unit.bzl", "cc_unit")

# The only part of the server that links gRPC.
cc_unit(
    name = "transport",
    visibility = ["//service:above_transport"],
    deps = [
        "//base/process",
        "//proto:health",
        "//proto:reflection",
        "//service/call",
        "//service/config",
        "@env//:grpc",
    ],
)
