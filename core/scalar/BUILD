cc_library(
    name = "scalar",
    hdrs = ["scalar.h"],
    visibility = ["//core:internals"],
    deps = ["//core/field"],
)
