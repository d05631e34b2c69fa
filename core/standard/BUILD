load("//tools/bazel:unit.bzl", "cc_unit")

# Schemes that are made of the standard primitives.
cc_unit(
    name = "standard",
    visibility = ["//core:above_standard"],
    deps = [
        "//core/primitives",
        "//core/scheme",
        "//core/standard/lanes",
    ],
)
