cc_library(
    name = "isogeny",
    srcs = ["strategy.cc"],
    hdrs = glob(["*.h"]),
    visibility = ["//core:above_sidh"],
    deps = [
        "//core/curve",
        "//core/sidh:prime",
    ],
)

# To be compiled again with MemorySanitizer.
exports_files(
    ["strategy.cc"],
    visibility = ["//tests/constant_time:__pkg__"],
)
