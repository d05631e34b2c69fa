load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "batch",
    visibility = ["//cli:above_batch"],
    deps = [
        "//base/process",
        "//cli/keys",
        "//cli/output",
        "//cli/service",
        "//core/primitives",
    ],
)
