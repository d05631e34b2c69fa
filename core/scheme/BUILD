load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "scheme",
    visibility = ["//core:above_scheme"],
    deps = ["//core:suite_header"],
)
