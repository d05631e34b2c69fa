package(default_visibility = ["//core:above_field"])

cc_library(
    name = "packed",
    hdrs = [
        "packed_backend.h",
        "packed_kernels.h",
    ],
    deps = ["//core/field/avx512"],
)

# For packed_kernels, which compiles it for each prime.
exports_files(
    ["instance.cc"],
    visibility = ["//core:above_field"],
)
