load("@//tools/bazel:toolchain.bzl", "clang_toolchain")

package(default_visibility = ["//visibility:public"])

platform(
    name = "platform",
    constraint_values = [
        "@platforms//cpu:aarch64",
        "@platforms//os:linux",
    ],
)

TARGET = [
    "--no-default-config",
    "--target=aarch64-linux-gnu",
    "--gcc-toolchain=/usr",
    "--sysroot=/",
]

clang_toolchain(
    name = "toolchain",
    compile_flags = TARGET + ["-isystem{target}/include"],
    includes = [
        "/usr",
        "{target}",
    ],
    link_flags = TARGET + [
        "--ld-path=/usr/bin/aarch64-linux-gnu-ld",
        "-L{target}/lib",
        "-Wl,-rpath,{target}/lib",
    ],
    prefix = "{host}",
)

cc_library(
    name = "absl",
    linkopts = "{absl}",
)

cc_library(
    name = "crypto",
    linkopts = ["-lcrypto"],
)

cc_library(
    name = "json",
    hdrs = glob(["json/**"]),
    includes = ["json"],
)

cc_library(
    name = "gtest",
    srcs = [
        "googlemock/src/gmock-all.cc",
        "googletest/src/gtest-all.cc",
    ],
    copts = [
        "-O0",
        "-w",
    ],
    includes = [
        "googlemock",
        "googlemock/include",
        "googletest",
        "googletest/include",
    ],
    textual_hdrs = glob([
        "*/include/**",
        "*/src/**",
    ]),
)

cc_library(
    name = "gtest_main",
    srcs = ["googlemock/src/gmock_main.cc"],
    deps = [":gtest"],
)
