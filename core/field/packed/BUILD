package(default_visibility = ["//core:above_field"])

cc_library(
    name = "packed",
    hdrs = glob(["*.h"]),
    deps = [
        "//core/field/avx512",
        "//core/field/twin",
    ],
)

# For field_backends, which compiles it for each prime.
exports_files(
    ["instance.cc"],
    visibility = ["//core:above_field"],
)
