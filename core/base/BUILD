package(default_visibility = ["//core:above_base"])

cc_library(
    name = "base",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = ["@env//:absl"],
)

# To be compiled again with MemorySanitizer.
exports_files(
    [
        "bytes.cc",
        "workspace.cc",
    ],
    visibility = ["//tests/constant_time:__pkg__"],
)

filegroup(
    name = "headers",
    srcs = glob(["*.h"]),
    visibility = ["//tests/core:__pkg__"],
)
