package(default_visibility = ["//core:internals"])

cc_library(
    name = "base",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "@env//:absl",
        "@env//:crypto",
    ],
)
