cc_library(
    name = "nist_drbg",
    srcs = ["nist_drbg.cc"],
    hdrs = ["nist_drbg.h"],
    visibility = ["//visibility:public"],
    deps = ["//core/primitives"],
)
