cc_library(
    name = "arm64",
    hdrs = glob(["*.h"]),
    visibility = ["//core:above_field"],
    deps = ["//core/field"],
)
