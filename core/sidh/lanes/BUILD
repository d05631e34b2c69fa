package(default_visibility = ["//core:above_sidh"])

# Templates over a back end, which instance.bzl compiles.
cc_library(
    name = "lanes",
    srcs = ["table_cache.cc"],
    hdrs = glob(["*.h"]),
    deps = [
        "//core/sidh:border",
        "//core/sidh/compression",
    ],
)

exports_files(
    ["instance.cc"],
    visibility = ["//core:above_sidh"],
)

# To be compiled again with MemorySanitizer.
exports_files(
    ["table_cache.cc"],
    visibility = ["//tests/constant_time:__pkg__"],
)
