load("//tools/bazel:unit.bzl", "cc_unit")

# Errors, spelling and the version.
cc_unit(
    name = "base",
    visibility = ["//:above_base"],
    deps = [
        "//core:suite",
        "@env//:absl",
    ],
)
