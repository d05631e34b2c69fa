load("//core/sidh/lanes:instance.bzl", "sidh_instance")
load("//tools/bazel:sanitize.bzl", "SANITIZED")
load(":arm64.bzl", "ARM64_ASSEMBLY")
load(":emulated.bzl", "emulated_kernels")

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
    name = "emulated_instructions",
    srcs = ["emulated_instructions.cc"],
    hdrs = ["emulated_instructions.h"],
    copts = ["-Wno-psabi"],
    deps = [
        "//core/field/packed",
        "//core/field/tiled",
        "//core/field/twin",
    ],
)

cc_library(
    name = "emulated_ladders",
    srcs = ["emulated_ladders.cc"],
    hdrs = ["emulated_ladders.h"],
    copts = ["-Wno-psabi"],
    deps = [
        ":emulated_instructions",
        "//core/standard/lanes:kernels",
    ],
)

# p610 stands in for the longer primes, since its e2 is odd.
EMULATED_PRIMES = [
    "p434",
    "p610",
]

[
    emulated_kernels(
        name = prime + "_emulated",
        backends = [
            "IFMA",
            "PACKED",
            "TWIN",
        ],
        library = "//core/sidh/primes:" + prime,
        prime = "sidh::" + prime.upper(),
    )
    for prime in EMULATED_PRIMES
]

emulated_kernels(
    name = "csidh_p511_emulated",
    backends = [
        "IFMA",
        "PACKED",
        "TILED",
    ],
    copts = ["-O1"],
    library = "//core/ctidh/primes:csidh_p511",
    prime = "ctidh::P511",
)

cc_library(
    name = "test_backends",
    hdrs = ["three_lanes.h"],
    deps = [prime + "_emulated" for prime in EMULATED_PRIMES] + [
        ":csidh_p511_emulated",
        "//core/field/portable",
    ],
)

# Each with its prime and its back end.
INSTANCES = {
    "emulated_ifma_p434": ("p434", "EmulatedIfma"),
    "emulated_ifma_p610": ("p610", "EmulatedIfma"),
    "emulated_packed_p610": ("p610", "EmulatedPacked"),
    "three_lanes_p434": ("p434", "ThreeLanes"),
}

[
    sidh_instance(
        name = name,
        backend = backend,
        backend_header = "tests/core/support/%s.h" % ("three_lanes" if backend == "ThreeLanes" else "emulated_instructions"),
        # Their time goes into the kernels, so this only shortens the build.
        copts = ["-O1"] + ([] if backend.startswith("Emulated") else SANITIZED),
        library = "//core/sidh/primes:" + prime,
        prime = "sidh::" + prime.upper(),
        deps = [":test_backends"],
    )
    for name, (prime, backend) in INSTANCES.items()
]

cc_library(
    name = "runner",
    srcs = ["runner.cc"],
    hdrs = ["runner.h"],
    deps = INSTANCES.keys() + [
        ":test_backends",
        "//core:suite",
        "//core/engine:suites",
    ],
)

cc_library(
    name = "painted_stack",
    hdrs = ["painted_stack.h"],
    deps = [
        "//core:suite",
        "@env//:gtest",
    ],
)

cc_library(
    name = "arm64_assembly",
    hdrs = ["arm64_assembly.h"],
    deps = ARM64_ASSEMBLY,
)

cc_library(
    name = "support",
    hdrs = [
        "checklist.h",
        "field_checks.h",
    ],
    deps = [
        ":cases",
        ":painted_stack",
        ":runner",
        "@env//:crypto",
        "@env//:gtest",
    ] + select({
        "@platforms//cpu:aarch64": [":arm64_assembly"],
        "//conditions:default": [],
    }),
)

exports_files(["emulated_kernels.cc"])

# To be compiled again with MemorySanitizer.
exports_files(
    [
        "emulated_instructions.cc",
        "emulated_instructions.h",
    ],
    visibility = ["//tests/constant_time:__pkg__"],
)
