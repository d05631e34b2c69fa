cc_library(
    name = "curve",
    hdrs = glob(["*.h"]),
    visibility = ["//core:above_curve"],
    deps = ["//core/field"],
)
