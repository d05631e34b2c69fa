load("//tools/bazel:unit.bzl", "cc_unit")

package(default_visibility = [
    "//core:above_engine",
    "//core:consumers",
])

# Apart from the engine, so that a change to a scheme does not compile the engine's users again.
cc_library(
    name = "suites",
    hdrs = ["suites.h"],
    deps = [
        "//core/ctidh",
        "//core/sidh",
        "//core/standard",
    ],
)

# Everything that suite.h declares, and the inner interfaces that the service uses instead of Engine.
cc_unit(
    name = "engine",
    hdrs = glob(
        ["*.h"],
        exclude = ["suites.h"],
    ),
    implementation_deps = [
        ":suites",
        "//core/primitives",
    ],
    deps = ["//core/scheme"],
)
