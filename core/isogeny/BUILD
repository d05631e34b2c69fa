cc_library(
    name = "isogeny",
    srcs = ["strategy.cc"],
    hdrs = glob(["*.h"]),
    visibility = ["//core:above_isogeny"],
    deps = ["//core/curve"],
)

# To be compiled again with MemorySanitizer.
exports_files(
    ["strategy.cc"],
    visibility = ["//tests/constant_time:__pkg__"],
)
