package(default_visibility = ["//core:above_scheme"])

cc_library(
    name = "kernels",
    hdrs = glob(["*.h"]),
)

# Each has its flag, its instructions and its count of limbs.
INSTANCES = {
    "Avx2": ("-mavx2", "Avx2Instructions", 10),
    "Avx512F": ("-mavx512f", "Avx512Instructions", 10),
    "Avx512Ifma": ("-mavx512ifma", "Avx512Instructions", 5),
}

[
    cc_library(
        name = name.lower(),
        srcs = ["instance.cc"],
        copts = [
            flag,
            # As for the kernels of core/field.
            "-fno-stack-protector",
            "-mstackrealign",
        ],
        local_defines = [
            "ISOKEX_LADDERS=RunLaddersOn" + name,
            "ISOKEX_INSTRUCTIONS=" + instructions,
            "ISOKEX_LIMBS=%d" % limbs,
        ],
        target_compatible_with = ["@platforms//cpu:x86_64"],
        deps = [
            ":kernels",
            "//core/field/avx512",
        ],
    )
    for name, (flag, instructions, limbs) in INSTANCES.items()
]

cc_library(
    name = "lanes",
    deps = [":kernels"] + select({
        "@platforms//cpu:x86_64": [name.lower() for name in INSTANCES],
        "//conditions:default": [],
    }),
)
