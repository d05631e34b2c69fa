load("//tools/bazel:unit.bzl", "cc_unit")

# No other folder includes OpenSSL.
cc_library(
    name = "openssl",
    hdrs = ["openssl.h"],
)

cc_unit(
    name = "primitives",
    hdrs = glob(
        ["*.h"],
        exclude = ["openssl.h"],
    ),
    implementation_deps = [":openssl"],
    visibility = [
        "//core:above_primitives",
        "//core:consumers",
    ],
    deps = [
        "//core/base",
        "@env//:crypto",
    ],
)
