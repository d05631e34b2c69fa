load("//tools/bazel:layers.bzl", "layers")

layers(
    name = "insiders",
    also = [
        "//benchmarks/...",
        "//tests/...",
    ],
    # Those in one list may not use each other.
    folders = [
        "base",
        "primitives",
        "asm",
        "field",
        "backends",
        "curve",
        "scheme",
        [
            "ctidh",
            "sidh",
            "standard",
        ],
        "engine",
        "kat",
    ],
)

package_group(
    name = "consumers",
    packages = [
        "//cli/...",
        "//keys/...",
        "//library/...",
        "//operations/...",
        "//proto/...",
        "//service/...",
    ],
)

# The types of suite.h, for the schemes that answer its requests.
cc_library(
    name = "suite_header",
    hdrs = ["suite.h"],
    visibility = [":above_curve"],
    deps = [
        "//core/backends:names",
        "//core/base",
    ],
)

cc_library(
    name = "suite",
    hdrs = ["suite.h"],
    visibility = ["//visibility:public"],
    deps = ["//core/engine"],
)
