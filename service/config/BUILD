load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "config",
    visibility = ["//service:above_config"],
    deps = [
        "//base/flags",
        "//base/net",
        "//service/policy",
        "//service/telemetry",
    ],
)
