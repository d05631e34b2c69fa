package(default_visibility = ["//core:above_field"])

cc_library(
    name = "avx512",
    hdrs = [
        "vector_backend.h",
        "vector_kernels.h",
    ],
    # Only files that are compiled for AVX-512 can include it.
    textual_hdrs = ["instructions.h"],
    deps = ["//core/field"],
)

# For field_backends, which compiles them for each prime.
exports_files(
    [
        "instance.cc",
        "instructions.h",
    ],
    visibility = ["//core:above_field"],
)
