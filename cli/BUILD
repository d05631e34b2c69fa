load("//tools/bazel:layers.bzl", "layers")

layers(
    name = "checks",
    also = ["//tests/..."],
    folders = [
        "flags",
        "output",
        "keys",
        "service",
        [
            "age",
            "batch",
        ],
        "commands",
    ],
)

cc_binary(
    name = "isokex",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        "//cli/age",
        "//cli/commands",
    ],
)
