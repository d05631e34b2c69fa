load("//tools/bazel:layers.bzl", "layers")

layers(
    name = "users",
    also = [
        "//benchmarks/...",
        "//cli/...",
        "//tests/...",
    ],
    folders = [
        "base",
        "sealing",
        "handler",
        "scheduler",
        "telemetry",
        "config",
        "call",
        "transport",
    ],
)

cc_library(
    name = "server",
    srcs = ["server.cc"],
    hdrs = ["server.h"],
    deps = [
        "//core:suite",
        "//service/base:errors",
        "//service/base:token_bucket",
        "//service/base:version",
        "//service/call",
        "//service/config:file_watcher",
        "//service/config:options",
        "//service/handler",
        "//service/scheduler",
        "//service/scheduler:byte_budget",
        "//service/scheduler:cpu_count",
        "//service/scheduler:wakeup_policy",
        "//service/telemetry:log",
        "//service/telemetry:metrics",
        "//service/transport:grpc_server",
        "//service/transport:tls_files",
        "@env//:absl",
    ],
)

cc_binary(
    name = "isokexd",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":server",
        "//service/base:version",
        "//service/config:options",
        "//service/telemetry:log",
        "@env//:absl",
    ],
)
