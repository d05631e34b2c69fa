# The generator of the adx back end's assembly. //core/backends:primes.bzl runs it for each prime.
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
