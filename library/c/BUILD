load("//tools/bazel:unit.bzl", "cc_unit")

package(default_visibility = [
    "//:above_library",
    "//deploy:__pkg__",
])

# This lists the header's constants for header_checks.cc.
genrule(
    name = "constants",
    srcs = ["isokex.h"],
    outs = ["constants.inc"],
    cmd = """grep -oE 'ISOKEX_\\w+ =' $< | sed -E 's/ISOKEX_(\\w+) =/{"\\1", ISOKEX_\\1},/' >$@""",
)

cc_unit(
    name = "api",
    implementation_deps = ["//proto:outline"],
    textual_hdrs = ["constants.inc"],
    deps = [
        "//keys/files",
        "//operations",
        "//operations/study",
    ],
    alwayslink = True,
)

cc_binary(
    name = "libisokex.so.1",
    additional_linker_inputs = ["isokex.map"],
    linkopts = [
        "-Wl,-soname,libisokex.so.1",
        "-Wl,--version-script=$(location isokex.map)",
        # OpenSSL and AWS-LC leave destructors with every thread that has used them.
        "-Wl,-z,nodelete",
        "-Wl,-z,defs",
        # The process may have loaded an older one.
        "-static-libstdc++",
    ],
    linkshared = True,
    # The archive must come after all that uses it. For aarch64, every library is an archive.
    deps = [":api"] + select({
        "@platforms//cpu:aarch64": [],
        "@platforms//cpu:x86_64": ["@static_openssl//:crypto"],
    }),
)

exports_files(["isokex.h"])
