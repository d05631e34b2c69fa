load("//tools/bazel:layers.bzl", "layers")
load("//tools/bazel:unit.bzl", "cc_unit")

layers(
    name = "checks",
    also = [
        "//benchmarks/...",
        "//tests/...",
    ],
    folders = [
        "policy",
        "scheduler",
        "tokens",
        "telemetry",
        "audit",
        "config",
        "reload",
        "call",
        "transport",
    ],
)

cc_unit(
    name = "server",
    deps = [
        "//service/reload",
        "//service/transport",
    ],
)

cc_binary(
    name = "isokexd",
    visibility = ["//visibility:public"],
    deps = [":server"],
)
