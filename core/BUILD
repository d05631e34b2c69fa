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
    name = "requests",
    srcs = [
        "names.cc",
        "request_checks.cc",
        "request_cost.cc",
        "run_requests.cc",
    ],
    hdrs = ["run_requests.h"],
    visibility = [":insiders"],
    deps = [
        ":suite_header",
        "//core/backends",
        "//core/schemes",
    ],
)

cc_library(
    name = "suite",
    srcs = ["engine.cc"],
    hdrs = ["suite.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":requests",
        "//core/backends",
        "//core/schemes",
    ],
)
