load("//tests/core/support:arm64.bzl", "ARM64_ASSEMBLY")

# These tests are built only under --config=aarch64, and run.sh runs them.
package(default_testonly = True)

cc_binary(
    name = "trace_plugin",
    srcs = [
        "trace_plugin.cc",
        "trace_protocol.h",
    ],
    linkshared = True,
)

# As a tool, it is built for the machine that runs qemu.
genrule(
    name = "plugin_for_qemu",
    outs = ["plugin_for_qemu.so"],
    cmd = "cp $(execpath :trace_plugin) $@",
    tools = [":trace_plugin"],
    visibility = ["//benchmarks:__subpackages__"],
)

cc_library(
    name = "tracing",
    srcs = ["tracing.cc"],
    hdrs = [
        "trace_protocol.h",
        "tracing.h",
    ],
    visibility = ["//benchmarks:__subpackages__"],
)

cc_library(
    name = "primes",
    hdrs = ["primes.h"],
    deps = ["//tests/core/support:arm64_assembly"],
)

cc_library(
    name = "kernels",
    srcs = [
        "kernels.cc",
        "planted.S",
    ],
    hdrs = ["kernels.h"],
    copts = ["-O0"],
    deps = [":primes"],
)

cc_test(
    name = "assembly_test",
    srcs = [
        "assembly_test.cc",
        "call.S",
    ],
    copts = ["-O0"],
    deps = [
        ":kernels",
        "@env//:gtest_main",
    ],
)

cc_test(
    name = "arithmetic_test",
    srcs = ["arithmetic_test.cc"],
    copts = ["-O0"],
    deps = [
        ":primes",
        "//core/field/portable",
        "@env//:gtest_main",
    ],
)

[
    cc_test(
        name = name,
        size = "large",
        srcs = [name + ".cc"],
        copts = ["-O0"],
        data = [":plugin_for_qemu"],
        env = {"QEMU_PLUGIN": "$(rootpath :plugin_for_qemu),addresses=on"},
        target_compatible_with = ["@platforms//cpu:aarch64"],
        deps = deps + [
            ":tracing",
            "@env//:gtest_main",
        ],
    )
    for name, deps in {
        "kernel_trace_test": [":kernels"],
        "operation_trace_test": [
            "//core:suite",
            "//core/kat:nist_drbg",
        ],
    }.items()
]

sh_test(
    name = "marks_test",
    size = "small",
    srcs = ["marks_test.sh"],
    args = ["$(rootpath @env//:bin/llvm-readelf)"] + ["$(rootpaths %s)" % each for each in ARM64_ASSEMBLY],
    data = ARM64_ASSEMBLY + ["@env//:bin/llvm-readelf"],
)

# These need neither AWS-LC nor OpenSSL, and so are quick to build.
test_suite(
    name = "assembly",
    tests = [
        ":arithmetic_test",
        ":assembly_test",
        ":kernel_trace_test",
        ":marks_test",
    ],
)
