cc_library(
    name = "timings",
    srcs = ["timings.cc"],
    hdrs = ["timings.h"],
    visibility = ["//benchmarks:__subpackages__"],
    deps = ["@env//:benchmark"],
)

cc_library(
    name = "requests",
    srcs = [
        "peer_calls.cc",
        "workload.cc",
    ],
    hdrs = [
        "peer_calls.h",
        "workload.h",
    ],
    visibility = ["//benchmarks/aarch64:__pkg__"],
    deps = [
        "//core:suite",
        "//core/kat:nist_drbg",
    ],
)

cc_library(
    name = "workload",
    srcs = ["peers.cc"],
    hdrs = ["peers.h"],
    deps = [
        ":requests",
        ":timings",
    ],
)

cc_library(
    name = "aws_lc_peer",
    srcs = ["aws_lc_peer.cc"],
    hdrs = ["aws_lc_peer.h"],
    implementation_deps = ["@aws_lc"],
    deps = ["//core:suite"],
)

cc_binary(
    name = "core_benchmark",
    srcs = [
        "core_benchmark.cc",
        "ratios.cc",
        "ratios.h",
        "standard_timings.cc",
        "standard_timings.h",
    ],
    deps = [
        ":aws_lc_peer",
        ":workload",
    ],
)

cc_binary(
    name = "ctidh_benchmark",
    srcs = ["ctidh_benchmark.cc"],
    deps = [":workload"],
)

cc_binary(
    name = "pipeline_benchmark",
    srcs = ["pipeline_benchmark.cc"],
    deps = [
        ":timings",
        "//operations",
    ],
)

cc_binary(
    name = "logarithm_benchmark",
    srcs = ["logarithm_benchmark.cc"],
    target_compatible_with = ["@platforms//cpu:x86_64"],
    deps = [
        ":timings",
        "//core:suite",
        "//core/sidh/compression",
        "//core/sidh/primes:p434",
        "//core/sidh/primes:p751",
    ],
)

cc_binary(
    name = "two_builds",
    srcs = [
        "two_builds.cc",
        "//library/c:isokex.h",
    ],
    linkopts = ["-ldl"],
    deps = [
        ":timings",
        "@env//:absl",
    ],
)
