load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "age",
    visibility = ["//cli:above_age"],
    deps = [
        "//cli/output",
        "//cli/service",
        "//keys/files",
    ],
)
