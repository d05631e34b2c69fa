load("//tools/bazel:unit.bzl", "cc_unit")

# Reading, watching and writing files.
cc_unit(
    name = "files",
    visibility = ["//:above_base"],
    deps = [
        "//base",
    ],
)
