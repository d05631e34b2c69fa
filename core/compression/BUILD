cc_library(
    name = "compression",
    srcs = ["log_plan.cc"],
    hdrs = glob(["*.h"]),
    visibility = ["//core:above_compression"],
    deps = [
        "//core/isogeny",
        "//core/scalar",
    ],
)

# To be compiled again with MemorySanitizer.
exports_files(
    ["log_plan.cc"],
    visibility = ["//tests/constant_time:__pkg__"],
)
