load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "service",
    visibility = ["//cli:above_service"],
    deps = [
        "//cli/flags",
        "//client",
    ],
)
