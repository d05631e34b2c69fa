package(default_visibility = ["//core:above_sidh"])

cc_library(
    name = "hints",
    hdrs = ["hints.h"],
)

cc_library(
    name = "compression",
    srcs = ["log_plan.cc"],
    hdrs = glob(
        ["*.h"],
        exclude = ["hints.h"],
    ),
    deps = [
        ":hints",
        "//core/sidh/isogeny",
    ],
)

# To be compiled again with MemorySanitizer.
exports_files(
    ["log_plan.cc"],
    visibility = ["//tests/constant_time:__pkg__"],
)
