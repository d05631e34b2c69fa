cc_library(
    name = "curve",
    hdrs = glob(["*.h"]),
    visibility = ["//core:internals"],
    deps = ["//core/field"],
)
