load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "output",
    visibility = ["//cli:above_output"],
    deps = [
        "//base",
        "@env//:json",
    ],
)
