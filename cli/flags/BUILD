load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "flags",
    visibility = ["//cli:above_flags"],
    deps = [
        "//base/files",
        "//base/flags",
        "//proto:outline",
    ],
)
