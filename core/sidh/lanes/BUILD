package(default_visibility = ["//core:above_sidh"])

# Templates over a back end, which instance.bzl compiles.
cc_library(
    name = "lanes",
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
