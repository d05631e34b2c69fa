# The generator of the adx and arm64 assembly. //core/backends:primes.bzl runs it for each prime.
filegroup(
    name = "generator",
    srcs = glob(
        ["*.py"],
        exclude = ["generate.py"],
    ),
    visibility = ["//core:above_asm"],
)

exports_files(
    ["generate.py"],
    visibility = ["//core:above_asm"],
)
