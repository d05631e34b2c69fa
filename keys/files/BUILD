load("//tools/bazel:unit.bzl", "cc_unit")

# The bytes of key files.
cc_unit(
    name = "files",
    visibility = ["//:above_keys"],
    deps = [
        "//keys",
    ],
)
