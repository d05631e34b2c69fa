load("//tools/bazel:unit.bzl", "cc_unit")

package(default_visibility = ["//core:above_sidh"])

# What the templates of lanes/ share with the code that calls them.
BORDER = [
    "arithmetic.h",
    "edition.h",
    "instances.h",
    "parameter_set.h",
]

cc_library(
    name = "prime",
    hdrs = ["prime.h"],
    deps = ["//core/field"],
)

cc_library(
    name = "border",
    hdrs = BORDER,
    deps = [
        ":prime",
        "//core/backends:names",
        "//core/backends:selection",
        "//core/sidh/compression:hints",
    ],
)

# The schemes, which deal in bytes and are compiled once.
cc_unit(
    name = "sidh",
    hdrs = glob(
        ["*.h"],
        exclude = BORDER + ["prime.h"],
    ),
    deps = [
        ":border",
        "//core/backends:fields",
        "//core/primitives",
        "//core/scheme",
        "//core/sidh/primes",
    ],
)

exports_files(
    ["prime.h"],
    visibility = ["//tests/core:__pkg__"],
)
