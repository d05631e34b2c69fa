load("//tools/bazel:unit.bzl", "cc_unit")

# AWS-LC and OpenSSL name their headers alike, so each has a translation unit of its own, and
# no header here includes either.
cc_library(
    name = "cshake",
    srcs = ["cshake.cc"],
    hdrs = ["cshake.h"],
    deps = [
        "//core/base",
        "@env//:crypto",
    ],
)

cc_unit(
    name = "primitives",
    srcs = glob(
        ["*.cc"],
        exclude = ["cshake.cc"],
    ),
    implementation_deps = ["@aws_lc"],
    visibility = [
        "//core:above_primitives",
        "//core:consumers",
    ],
    deps = [
        ":cshake",
        "//core/base",
    ],
)
