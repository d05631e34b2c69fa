load("//tools/bazel:unit.bzl", "cc_unit")

# What the command and the libraries show of curves and walks.
cc_unit(
    name = "study",
    visibility = ["//:above_operations"],
    deps = [
        "//keys/files",
        "@env//:json",
    ],
)
