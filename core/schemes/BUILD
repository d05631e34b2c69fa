package(default_visibility = ["//core:above_schemes"])

# Templates over a back end, which //core/backends instantiates.
LANES = [
    "arithmetic_on.h",
    "key_compressor.h",
    "lane_io.h",
    "party.h",
    "tables.h",
    "validation.h",
]

BORDER = [
    "arithmetic.h",
    "parameter_set.h",
]

cc_library(
    name = "border",
    srcs = ["parameter_set.cc"],
    hdrs = BORDER,
    deps = ["//core/compression"],
)

cc_library(
    name = "lanes",
    hdrs = LANES,
    deps = [":border"],
)

# What deals in bytes, and is compiled once.
cc_library(
    name = "schemes",
    srcs = glob(
        ["*.cc"],
        exclude = ["parameter_set.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = LANES + BORDER,
    ),
    deps = [
        ":border",
        "//core:suite_header",
        "@env//:crypto",
    ],
)
