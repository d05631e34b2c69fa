"""The C++ toolchain: the pinned clang, for this machine or for another."""

load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")

def clang_toolchain(name, prefix, wrapper = [], includes = [], compile_flags = [], link_flags = [], **attributes):
    """Defines the toolchain `name`.

    Args:
      name: Of the toolchain.
      prefix: The environment that holds clang.
      wrapper: A script of this package that runs clang, and the files that it reads.
      includes: Other folders with system headers.
      compile_flags: Added to the usual ones.
      link_flags: The same.
      **attributes: For the toolchain.
    """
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
        ] + compile_flags,
        compiler = "clang",
        cpu = "local",
        cxx_builtin_include_directories = [prefix] + includes,
        cxx_flags = ["-std=c++20"],
        dbg_compile_flags = ["-g"],
        host_system_name = "local",
        link_flags = [
            "--driver-mode=g++",
            "-Wl,--as-needed",
            "-Wl,--gc-sections",
            "-Wl,-z,relro,-z,now,-z,noexecstack",
            "-pthread",
        ] + link_flags,
        opt_compile_flags = ["-O2"],
        supports_start_end_lib = False,
        target_libc = "local",
        target_system_name = "local",
        tool_paths = {
            "ar": prefix + "/bin/llvm-ar",
            "cpp": prefix + "/bin/clang-cpp",
            "gcc": wrapper[0] if wrapper else prefix + "/bin/clang",
            "gcov": prefix + "/bin/llvm-cov",
            "ld": prefix + "/bin/ld",
            "llvm-cov": prefix + "/bin/llvm-cov",
            "nm": prefix + "/bin/llvm-nm",
            "objcopy": prefix + "/bin/llvm-objcopy",
            "objdump": prefix + "/bin/llvm-objdump",
            "strip": prefix + "/bin/llvm-strip",
        },
        toolchain_identifier = "conda-clang",
    )

    native.filegroup(name = "none")
    native.filegroup(name = "wrapper", srcs = wrapper)

    native.cc_toolchain(
        name = "clang",
        all_files = ":wrapper",
        compiler_files = ":wrapper",
        dwp_files = ":none",
        linker_files = ":wrapper",
        objcopy_files = ":none",
        strip_files = ":none",
        toolchain_config = ":config",
    )

    native.toolchain(
        name = name,
        toolchain = ":clang",
        toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
        **attributes
    )
