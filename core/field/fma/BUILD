package(default_visibility = ["//core:above_field"])

cc_library(
    name = "fma",
    hdrs = glob(["*.h"]),
    deps = ["//core/field"],
)

# For field_backends, which compiles it for each prime.
exports_files(
    ["instance.cc"],
    visibility = ["//core:above_field"],
)
