cc_library(
    name = "scalar",
    hdrs = ["scalar.h"],
    visibility = ["//core:above_scalar"],
    deps = ["//core/field"],
)
