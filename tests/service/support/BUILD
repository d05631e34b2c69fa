package(
    default_testonly = True,
    default_visibility = [
        "//benchmarks:__subpackages__",
        "//tests:__subpackages__",
    ],
)

cc_library(
    name = "operations",
    srcs = ["operations.cc"],
    hdrs = ["operations.h"],
    deps = ["//proto:key_exchange"],
)

cc_library(
    name = "scratch_folder",
    srcs = ["scratch_folder.cc"],
    hdrs = ["scratch_folder.h"],
)

cc_library(
    name = "certificates",
    srcs = ["certificates.cc"],
    hdrs = ["certificates.h"],
    deps = [
        "@env//:absl",
        "@env//:crypto",
    ],
)

cc_library(
    name = "token_issuer",
    srcs = ["token_issuer.cc"],
    hdrs = ["token_issuer.h"],
    deps = [
        "@env//:absl",
        "@env//:crypto",
    ],
)

cc_library(
    name = "matchers",
    hdrs = ["matchers.h"],
    deps = [
        "//core:suite",
        "//proto/mapping",
        "@env//:gtest",
    ],
)
