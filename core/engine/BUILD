# Everything that suite.h declares, and the inner interfaces that the service uses instead of Engine.
cc_library(
    name = "engine",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//core:above_engine",
        "//core:consumers",
    ],
    deps = [
        "//core/scheme",
        "//core/sidh",
        "//core/standard",
    ],
)
