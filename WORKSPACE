workspace(name = "isokex")

load("//service/tokens:jwt_cpp.bzl", "jwt_cpp")
load("//tools/bazel:aarch64.bzl", "aarch64")
load("//tools/bazel:age.bzl", "age")
load("//tools/bazel:aws_lc.bzl", "aws_lc")
load("//tools/bazel:cli11.bzl", "cli11")
load("//tools/bazel:environment.bzl", "environment")
load("//tools/bazel:static_openssl.bzl", "static_openssl")
load("//tools/bazel:valgrind.bzl", "valgrind")

# The C++ toolchain, the libraries and the build tools, from what ./bazelw installed.
environment(name = "env")

register_toolchains("@env//:toolchain")

aws_lc(name = "aws_lc")

cli11(name = "cli11")

jwt_cpp(name = "jwt_cpp")

static_openssl(name = "static_openssl")

age(name = "age")

valgrind(name = "valgrind")

aarch64(name = "aarch64")

# For the tests on aarch64, from Debian's package googletest.
new_local_repository(
    name = "googletest",
    build_file = "//tools/bazel:googletest.BUILD",
    path = "/usr/src/googletest",
)

# Bazel loads these three itself, and would download them.
[
    local_repository(
        name = name,
        path = "tools/bazel/stubs/" + name,
    )
    for name in [
        "bazel_skylib",
        "rules_cc",
        "rules_python",
    ]
]

load("//tests/machine:host_cpu.bzl", "host_cpu")

host_cpu(name = "host_cpu")
