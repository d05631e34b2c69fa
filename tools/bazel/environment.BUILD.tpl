load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")

package(default_visibility = ["//visibility:public"])

exports_files(glob(["bin/*"]))

# {libraries}

cc_library(
    name = "grpc_reflection",
    # Nothing names a symbol of this library: it registers itself when loaded.
    linkopts = ["-Wl,--push-state,--no-as-needed,-lgrpc++_reflection,--pop-state"],
    deps = [":grpc"],
)

cc_toolchain_config(
    name = "config",
    abi_libc_version = "local",
    abi_version = "local",
    compile_flags = [
        "-fstack-protector-strong",
        "-ffunction-sections",
        "-fdata-sections",
        "-Wall",
        "-Wextra",
        "-Wthread-safety",
        "-Wno-missing-field-initializers",
        # The prebuilt Abseil lacks symbols that its headers use without NDEBUG.
        "-DNDEBUG",
    ],
    compiler = "clang",
    cpu = "local",
    cxx_builtin_include_directories = ["{prefix}"],
    cxx_flags = ["-std=c++20"],
    dbg_compile_flags = ["-g"],
    host_system_name = "local",
    link_flags = [
        "--driver-mode=g++",
        "-Wl,--as-needed",
        "-Wl,--gc-sections",
        "-Wl,-z,relro,-z,now,-z,noexecstack",
        "-pthread",
    ],
    opt_compile_flags = ["-O2"],
    supports_start_end_lib = False,
    target_libc = "local",
    target_system_name = "local",
    tool_paths = {
        "ar": "{prefix}/bin/llvm-ar",
        "cpp": "{prefix}/bin/clang-cpp",
        "gcc": "{prefix}/bin/clang",
        "gcov": "{prefix}/bin/llvm-cov",
        "ld": "{prefix}/bin/ld",
        "llvm-cov": "{prefix}/bin/llvm-cov",
        "nm": "{prefix}/bin/llvm-nm",
        "objcopy": "{prefix}/bin/llvm-objcopy",
        "objdump": "{prefix}/bin/llvm-objdump",
        "strip": "{prefix}/bin/llvm-strip",
    },
    toolchain_identifier = "conda-clang",
)

filegroup(name = "none")

cc_toolchain(
    name = "clang",
    all_files = ":none",
    compiler_files = ":none",
    dwp_files = ":none",
    linker_files = ":none",
    objcopy_files = ":none",
    strip_files = ":none",
    toolchain_config = ":config",
)

toolchain(
    name = "toolchain",
    toolchain = ":clang",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)
