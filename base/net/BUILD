load("//tools/bazel:unit.bzl", "cc_unit")

# What clients and servers both know of addresses and TLS files.
cc_unit(
    name = "net",
    visibility = ["//:above_base"],
    deps = [
        "//base",
        "@env//:ssl",
    ],
)
