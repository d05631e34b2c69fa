load("//tools/bazel:unit.bzl", "cc_unit")

# Reaching a server from C++. Its users see nothing of gRPC.
cc_unit(
    name = "client",
    srcs = [
        "call_headers.cc",
        "client.cc",
        "connection.cc",
    ],
    hdrs = ["client.h"],
    implementation_deps = [
        ":private_headers",
        "//base/files",
        "//base/net",
        "//proto:health",
        "@env//:absl_log",
        "@env//:grpc",
    ],
    visibility = ["//:above_client"],
    deps = ["//proto/mapping"],
)

cc_library(
    name = "private_headers",
    textual_hdrs = [
        "call_headers.h",
        "connection.h",
    ],
)
