load("//tools/bazel:layers.bzl", "layers")

layers(
    name = "users",
    also = [
        "//benchmarks/...",
        "//cli/...",
        "//library/...",
        "//tests/...",
    ],
    folders = [
        "base",
        "sealing",
        "handler",
        "policy",
        "scheduler",
        "telemetry",
        "audit",
        "config",
        "reload",
        "call",
        "transport",
    ],
)

cc_library(
    name = "state_metrics",
    srcs = ["state_metrics.cc"],
    hdrs = ["state_metrics.h"],
    deps = [
        "//core:suite",
        "//service/base:version",
        "//service/call",
        "//service/config:options",
        "//service/scheduler",
        "//service/telemetry:log",
        "//service/telemetry:metrics",
    ],
)

cc_library(
    name = "server",
    srcs = ["server.cc"],
    hdrs = ["server.h"],
    deps = [
        ":state_metrics",
        "//core:suite",
        "//service/audit:audit_log",
        "//service/base:errors",
        "//service/base:version",
        "//service/call",
        "//service/config:options",
        "//service/handler",
        "//service/policy:caller_policy",
        "//service/reload:reloader",
        "//service/scheduler",
        "//service/scheduler:byte_budget",
        "//service/scheduler:cpu_count",
        "//service/telemetry:log",
        "//service/telemetry:metrics",
        "//service/transport:grpc_server",
        "//service/transport:process_limits",
        "@env//:absl",
    ],
)

cc_binary(
    name = "isokexd",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":server",
        "//service/base:openssl_setup",
        "//service/base:version",
        "//service/config:options",
        "//service/telemetry:log",
        "//service/transport:grpc_server",
        "@env//:absl",
    ],
)
