load("@//tools/bazel:toolchain.bzl", "clang_toolchain")

package(default_visibility = ["//visibility:public"])

exports_files(glob(["bin/*"]))

# {libraries}

cc_library(
    name = "grpc_reflection",
    # Nothing names a symbol of this library: it registers itself when loaded.
    linkopts = ["-Wl,--push-state,--no-as-needed,-lgrpc++_reflection,--pop-state"],
    deps = [":grpc"],
)

clang_toolchain(
    name = "toolchain",
    prefix = "{prefix}",
)

config_setting(
    name = "cross",
    define_values = {"cross": "aarch64"},
)
