package_group(
    name = "internals",
    packages = [
        "//benchmarks/...",
        "//core/...",
        "//tests/...",
    ],
)

cc_library(
    name = "suite",
    hdrs = ["suite.h"],
    visibility = ["//visibility:public"],
    deps = ["//core/base"],
)
