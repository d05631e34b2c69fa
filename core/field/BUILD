cc_library(
    name = "field",
    hdrs = glob(["*.h"]),
    visibility = ["//core:above_field"],
    deps = ["//core/base"],
)

filegroup(
    name = "headers",
    srcs = glob(["*.h"]),
    visibility = ["//tests/core:__pkg__"],
)
