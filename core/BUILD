package_group(
    name = "internals",
    packages = [
        "//benchmarks/...",
        "//core/...",
        "//tests/...",
    ],
)

# The types of suite.h, for the schemes that answer its requests.
cc_library(
    name = "suite_header",
    hdrs = ["suite.h"],
    visibility = [":internals"],
    deps = ["//core/base"],
)

cc_library(
    name = "suite",
    srcs = glob(["*.cc"]),
    hdrs = ["suite.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//core/backends",
        "//core/schemes",
    ],
)
