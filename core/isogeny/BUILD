cc_library(
    name = "isogeny",
    srcs = ["strategy.cc"],
    hdrs = glob(["*.h"]),
    visibility = ["//core:internals"],
    deps = ["//core/curve"],
)
