load("//tools/bazel:layers.bzl", "layers")

layers(
    name = "checks",
    also = [
        "//benchmarks/...",
        "//tests/...",
    ],
    # All of these stand on //core. The three front ends in the last list do not see each other.
    folders = [
        "base",
        "keys",
        "operations",
        "proto",
        "client",
        [
            "cli",
            "library",
            "service",
        ],
    ],
)

exports_files([
    "README.md",
    "buf.yaml",
])
