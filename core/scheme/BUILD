cc_library(
    name = "scheme",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//core:above_scheme"],
    deps = ["//core:suite_header"],
)
