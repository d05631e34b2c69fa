cc_library(
    name = "compression",
    srcs = ["log_plan.cc"],
    hdrs = glob(["*.h"]),
    visibility = ["//core:internals"],
    deps = [
        "//core/isogeny",
        "//core/scalar",
    ],
)
