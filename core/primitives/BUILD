cc_library(
    name = "primitives",
    srcs = glob(["*.cc"]) + ["openssl.h"],
    hdrs = glob(
        ["*.h"],
        exclude = ["openssl.h"],
    ),
    visibility = [
        "//core:above_primitives",
        "//core:consumers",
    ],
    deps = [
        "//core/base",
        "@env//:crypto",
    ],
)
