load("//tools/bazel:layers.bzl", "layers")

layers(
    name = "insiders",
    also = [
        "//benchmarks/...",
        "//tests/...",
    ],
    folders = [
        "base",
        "asm",
        "field",
        "scalar",
        "curve",
        "isogeny",
        "compression",
        "schemes",
        "backends",
        "kat",
    ],
)

# The types of suite.h, for the schemes that answer its requests.
cc_library(
    name = "suite_header",
    hdrs = ["suite.h"],
    visibility = [":above_compression"],
    deps = ["//core/base"],
)

cc_library(
    name = "suite",
    srcs = glob(["*.cc"]),
    hdrs = ["suite.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//core/backends",
        "//core/schemes",
    ],
)
