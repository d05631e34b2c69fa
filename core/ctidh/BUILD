load("//tools/bazel:unit.bzl", "cc_unit")

package(default_visibility = ["//core:above_ctidh"])

# What the templates of lanes/ share with the code that calls them.
BORDER = [
    "arithmetic",
    "parameter_set",
    "plan",
    "prime",
    "schedule",
]

cc_library(
    name = "border",
    srcs = [
        "plan.cc",
        "schedule.cc",
    ],
    hdrs = [name + ".h" for name in BORDER],
    deps = [
        "//core/backends:names",
        "//core/backends:selection",
        "//core/field",
    ],
)

cc_library(
    name = "context",
    hdrs = ["context.h"],
    deps = [
        ":border",
        "//core/scheme",
    ],
)

# The scheme, which deals in bytes and is compiled once.
cc_unit(
    name = "ctidh",
    srcs = glob(
        ["*.cc"],
        exclude = [name + ".cc" for name in BORDER],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = [name + ".h" for name in BORDER] + ["context.h"],
    ),
    deps = [
        ":context",
        "//core/backends:fields",
        "//core/ctidh/primes",
        "//core/primitives",
    ],
)

# To be compiled again with MemorySanitizer.
exports_files(
    [
        "plan.cc",
        "schedule.cc",
    ],
    visibility = ["//tests/constant_time:__pkg__"],
)
