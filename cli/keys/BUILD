load("//tools/bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "keys",
    visibility = ["//cli:above_keys"],
    deps = [
        "//cli/flags",
        "//keys/files",
        "//proto/mapping",
    ],
)
