# Schemes that are made of OpenSSL's primitives.
cc_library(
    name = "standard",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//core:above_standard"],
    deps = [
        "//core/primitives",
        "//core/scheme",
    ],
)
