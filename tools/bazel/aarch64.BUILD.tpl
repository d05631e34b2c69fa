load("@//tools/bazel:toolchain.bzl", "clang_toolchain")
load("@//tools/bazel:unit.bzl", "cc_unit")

package(default_visibility = ["//visibility:public"])

platform(
    name = "platform",
    constraint_values = [
        "@platforms//cpu:aarch64",
        "@platforms//os:linux",
    ],
)

TARGET = "{flags}".split(" ")

clang_toolchain(
    name = "toolchain",
    compile_flags = TARGET,
    includes = ["{prefix}"],
    # What this links needs nothing of the system but glibc.
    link_flags = TARGET + [
        "--ld-path={prefix}/bin/aarch64-conda-linux-gnu-ld",
        # Many small machines have a Cortex-A53, which needs these two mended.
        "-Wl,--fix-cortex-a53-835769,--fix-cortex-a53-843419",
        "-static-libgcc",
        "-static-libstdc++",
    ],
    prefix = "{host}",
    target_compatible_with = ["@platforms//cpu:aarch64"],
)

sh_binary(
    name = "qemu",
    srcs = ["qemu.sh"],
)

filegroup(
    name = "licences",
    srcs = [
        "abseil/LICENSE",
        "@aarch64_openssl//:LICENSE.txt",
    ],
)

# These have names that clash with others in one translation unit.
ABSEIL_APART = [
    "abseil/absl/debugging/internal/utf8_for_code_point.cc",
    "abseil/absl/strings/numbers.cc",
    "abseil/absl/time/internal/cctz/src/time_zone_posix.cc",
    "abseil/absl/time/time.cc",
]

ABSEIL_TOGETHER = glob(
    ["abseil/absl/%s/**/*.cc" % folder for folder in "base container crc debugging hash numeric profiling status strings synchronization time".split(" ")],
    exclude = ABSEIL_APART + ["**/*%s*.cc" % word for word in "bench failure_signal fuzz gentables matchers mock poison print_hash profile_builder test _win".split(" ")] + ["abseil/absl/profiling/hashtable.cc"],
)

cc_library(
    name = "absl_headers",
    includes = ["abseil"],
    textual_hdrs = glob(["abseil/**/*.h", "abseil/**/*.inc"]),
)

[
    cc_unit(
        name = name,
        srcs = sources,
        hdrs = [],
        copts = [
            "-O1",
            "-iquote.",
            "-w",
        ],
        deps = [":absl_headers"],
        alwayslink = True,
    )
    for name, sources in {
        "absl_apart": ABSEIL_APART,
        "absl_together": ABSEIL_TOGETHER,
    }.items()
]

cc_library(
    name = "absl",
    deps = [
        ":absl_apart",
        ":absl_together",
    ],
)

alias(
    name = "crypto",
    actual = "@aarch64_openssl//:crypto",
)

cc_library(
    name = "json",
    hdrs = glob(["json/**"]),
    includes = ["json"],
)

[
    alias(
        name = name,
        actual = "@googletest//:" + name,
    )
    for name in [
        "gtest",
        "gtest_main",
    ]
]
