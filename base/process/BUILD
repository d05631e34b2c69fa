load("//tools/bazel:unit.bzl", "cc_unit")

# What a process may use of its machine, how it sets up OpenSSL, and how it runs others.
cc_unit(
    name = "process",
    visibility = ["//:above_base"],
    deps = [
        "//base/files",
        "@env//:crypto",
    ],
)
