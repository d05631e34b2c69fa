load("//tools/bazel:unit.bzl", "cc_unit")

# Reaching a server from C++.
cc_unit(
    name = "client",
    visibility = ["//:above_client"],
    deps = [
        "//base/files",
        "//base/net",
        "//proto:health",
        "//proto/mapping",
        "@env//:absl_log",
        "@env//:grpc",
    ],
)
