load("@//tools/bazel:toolchain.bzl", "clang_toolchain")

package(default_visibility = ["//visibility:public"])

exports_files(glob(["bin/*"]))

# {libraries}

clang_toolchain(
    name = "toolchain",
    includes = ["{precompiled}"],
    prefix = "{prefix}",
    wrapper = [
        "clang.sh",
        "precompiled.h",
    ],
)
