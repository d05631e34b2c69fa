load("//tools/bazel:unit.bzl", "cc_unit")

# Reads and writes key files.
cc_unit(
    name = "files",
    visibility = ["//:above_keys"],
    deps = [
        "//keys",
        "@env//:json",
    ],
)
