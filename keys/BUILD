load("//tools/bazel:unit.bzl", "cc_unit")

# Keyrings, sealed keys and fingerprints.
cc_unit(
    name = "keys",
    visibility = ["//:above_keys"],
    deps = [
        "//base/files",
        "//base/process",
        "//core/engine",
        "//core/primitives",
    ],
)
