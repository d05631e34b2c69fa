# From a request to its reply, without gRPC, threads, logs or metrics.
package(default_visibility = ["//service:above_handler"])

cc_library(
    name = "suite_policy",
    srcs = ["suite_policy.cc"],
    hdrs = ["suite_policy.h"],
    deps = [
        "//core:suite",
        "//service/base:spelling",
        "@env//:absl",
    ],
)

cc_library(
    name = "caller",
    srcs = ["caller.cc"],
    hdrs = ["caller.h"],
    deps = [
        "//core:suite",
        "//service/sealing:keyring",
        "//service/sealing:sealed_key",
        "@env//:absl",
    ],
)

cc_library(
    name = "key_derivation",
    srcs = ["key_derivation.cc"],
    hdrs = ["key_derivation.h"],
    deps = [
        "//core:suite",
        "//core/primitives",
        "@env//:absl",
    ],
)

cc_library(
    name = "key_fingerprint",
    srcs = ["key_fingerprint.cc"],
    hdrs = ["key_fingerprint.h"],
    deps = [
        "//core:suite",
        "//core/engine",
        "@env//:absl",
        "@env//:crypto",
    ],
)

cc_library(
    name = "contract_checks",
    srcs = [
        "assert_no_name.h",
        "contract_checks.cc",
    ],
    implementation_deps = ["//core/engine:suites"],
    deps = [
        ":methods",
        "//proto:outline",
    ],
)

cc_library(
    name = "methods",
    srcs = [
        "assert_no_name.h",
        "fields.cc",
        "methods.cc",
    ],
    hdrs = [
        "field_access.h",
        "fields.h",
        "methods.h",
    ],
    deps = [
        "//core:suite",
        "//core/engine",
        "//proto:key_exchange",
        "//proto:outline",
        "@env//:absl",
    ],
)

cc_library(
    name = "handler",
    srcs = [
        "handler.cc",
        "result.cc",
    ],
    hdrs = [
        "handler.h",
        "prepared_operation.h",
        "result.h",
    ],
    deps = [
        ":caller",
        ":contract_checks",
        ":key_derivation",
        ":methods",
        ":suite_policy",
        ":wire",
        "//core:suite",
        "//core/engine",
        "//proto:key_exchange",
        "//service/sealing:keyring",
        "//service/sealing:sealed_key",
        "@env//:absl",
    ],
)

cc_library(
    name = "wire",
    srcs = ["wire.cc"],
    hdrs = ["wire.h"],
    deps = [
        ":methods",
        "//core:suite",
        "//proto:key_exchange",
        "@env//:absl",
    ],
)
