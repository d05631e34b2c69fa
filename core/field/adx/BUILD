cc_library(
    name = "adx",
    hdrs = glob(["*.h"]),
    visibility = ["//core:above_field"],
    deps = ["//core/field"],
)

filegroup(
    name = "headers",
    srcs = glob(["*.h"]),
    visibility = ["//tests/core:__pkg__"],
)
