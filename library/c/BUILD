package(default_visibility = ["//visibility:public"])

cc_library(
    name = "api",
    srcs = [
        "api.cc",
        "library_engine.cc",
        "library_engine.h",
        "own_stack.cc",
        "own_stack.h",
        "suite_list.cc",
    ],
    hdrs = ["isokex.h"],
    deps = [
        "//core:suite",
        "//core/engine",
        "//service/base:errors",
        "//service/base:text_file",
        "//service/base:version",
        "//service/handler:caller",
        "//service/handler:key_derivation",
        "//service/handler:suite_policy",
        "@env//:crypto",
    ],
    alwayslink = True,
)

cc_binary(
    name = "libisokex.so.1",
    additional_linker_inputs = ["isokex.map"],
    linkopts = [
        "-Wl,-soname,libisokex.so.1",
        "-Wl,--version-script=$(location isokex.map)",
        # OpenSSL leaves destructors with every thread that has used it.
        "-Wl,-z,nodelete",
        "-Wl,-z,defs",
        # The process may have loaded an older one.
        "-static-libstdc++",
    ],
    linkshared = True,
    target_compatible_with = ["@platforms//cpu:x86_64"],
    # Not sorted: the archive must come after all that uses it.
    # do not sort
    deps = [
        ":api",
        "@static_openssl//:crypto",
    ],
)

exports_files(["isokex.h"])
