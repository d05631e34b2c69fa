load("//tools/bazel:unit.bzl", "cc_unit")

# Between the contract's messages and //operations.
cc_unit(
    name = "mapping",
    srcs = glob(
        ["*.cc"],
        exclude = ["contract_checks.cc"],
    ),
    visibility = ["//:above_proto"],
    deps = [
        ":contract_checks",
        "//operations",
        "//proto:key_exchange",
        "//proto:outline",
    ],
)

# Apart from the rest, so that a change to a scheme compiles only this again.
cc_library(
    name = "contract_checks",
    srcs = ["contract_checks.cc"],
    implementation_deps = [
        "//base",
        "//core/engine:suites",
        "//proto:outline",
    ],
)
