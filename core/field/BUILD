package(default_visibility = ["//core:above_field"])

cc_library(
    name = "field",
    hdrs = glob(
        ["*.h"],
        exclude = ["avx512_instructions.h"],
    ),
    deps = [
        "//core/asm",
        "//core/base",
    ],
)

# The only targets with -m flags.
[
    cc_library(
        name = name,
        srcs = [
            "avx512_instructions.h",
            name + ".cc",
        ],
        copts = [
            "-m" + name,
            # The kernels index no array by a variable.
            "-fno-stack-protector",
            # Otherwise spilled vectors straddle cache lines.
            "-mstackrealign",
        ],
        target_compatible_with = ["@platforms//cpu:x86_64"],
        deps = [":field"],
    )
    for name in [
        "avx512f",
        "avx512ifma",
    ]
]

# To be compiled again with MemorySanitizer.
exports_files(
    ["avx512_instructions.h"],
    visibility = ["//tests/constant_time:__pkg__"],
)
