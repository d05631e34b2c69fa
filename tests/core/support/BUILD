load("//tools/bazel:sanitize.bzl", "SANITIZED")

package(
    default_testonly = True,
    default_visibility = [
        "//benchmarks:__subpackages__",
        "//tests:__subpackages__",
    ],
)

cc_library(
    name = "cases",
    srcs = ["cases.cc"],
    hdrs = ["cases.h"],
    data = ["//tests/core:data"],
    deps = [
        "//core:suite",
        "@env//:json",
    ],
)

cc_library(
    name = "test_backends",
    srcs = [
        "emulated_instructions.cc",
        "emulated_kernels.cc",
    ],
    hdrs = [
        "emulated_instructions.h",
        "test_instances.h",
        "three_lanes.h",
    ],
    deps = ["//core/schemes:border"],
)

# p610 stands in for the rest, since its e2 is odd.
INSTANCES = {
    "emulated_avx512f_p434": ("EmulatedAvx512F", "P434"),
    "emulated_avx512f_p610": ("EmulatedAvx512F", "P610"),
    "emulated_ifma_p434": ("EmulatedIfma", "P434"),
    "emulated_ifma_p610": ("EmulatedIfma", "P610"),
    "emulated_spare_lanes_p610": (None, "P610"),
    "three_lanes_p434": ("ThreeLanes", "P434"),
}

[
    cc_library(
        name = name,
        srcs = ["test_instance.cc"],
        # Their time goes into the kernels, so this only shortens the build.
        copts = ["-O1"] + ([] if name.startswith(("emulated_avx", "emulated_ifma")) else SANITIZED),
        linkstatic = True,
        local_defines = ["ISOKEX_PRIME=" + prime] + (["ISOKEX_BACKEND=" + backend] if backend else []),
        deps = [
            ":test_backends",
            "//core/schemes:lanes",
        ],
    )
    for name, (backend, prime) in INSTANCES.items()
]

cc_library(
    name = "runner",
    srcs = ["runner.cc"],
    hdrs = ["runner.h"],
    deps = INSTANCES.keys() + [
        ":test_backends",
        "//core:requests",
        "//core:suite",
        "//core/backends",
        "//core/schemes",
    ],
)

cc_library(
    name = "support",
    hdrs = ["checklist.h"],
    deps = [
        ":cases",
        ":runner",
        "@env//:gtest",
    ],
)

# To be compiled again with MemorySanitizer.
exports_files(
    [
        "emulated_instructions.cc",
        "emulated_instructions.h",
    ],
    visibility = ["//tests/constant_time:__pkg__"],
)
