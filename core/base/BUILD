package(default_visibility = ["//core:above_base"])

cc_library(
    name = "base",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "@env//:absl",
        "@env//:crypto",
    ],
)

# To be compiled again with MemorySanitizer.
exports_files(
    [
        "bytes.cc",
        "workspace.cc",
    ],
    visibility = ["//tests/constant_time:__pkg__"],
)
