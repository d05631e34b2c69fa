"""Turns the environments that ./bazelw installs into a toolchain and cc_library targets."""

# Target name in @env: its pkg-config packages.
_LIBRARIES = {
    "absl": [
        "absl_any_invocable",
        "absl_cleanup",
        "absl_cord",
        "absl_flat_hash_map",
        "absl_status",
        "absl_status_macros",
        "absl_statusor",
        "absl_str_format",
        "absl_strings",
        "absl_synchronization",
        "absl_time",
    ],
    "absl_flags": ["absl_flags", "absl_flags_parse", "absl_flags_reflection", "absl_flags_usage"],
    "absl_log": ["absl_log", "absl_log_globals", "absl_log_initialize", "absl_log_sink_registry"],
    "benchmark": ["benchmark"],
    "crypto": ["libcrypto"],
    "grpc": ["grpc++", "protobuf"],
    "gtest": ["gmock", "gtest"],
    "gtest_main": ["gmock_main", "gtest"],
    "json": ["nlohmann_json"],
    "prometheus": ["prometheus-cpp-core", "prometheus-cpp-pull"],
    "protobuf": ["protobuf"],
    "spdlog": ["spdlog"],
    "ssl": ["libssl", "libcrypto"],
}

# Those that @aarch64 has too, and that come from there under --config=aarch64.
_CROSS = ["absl", "crypto", "gtest", "gtest_main", "json"]

# It links a test in a tenth of the time. What we ship is linked by GNU ld, for both CPUs.
_QUICK_LINK = ["-fuse-ld=lld"]

def _prefix(ctx, variable):
    prefix = ctx.getenv(variable)
    if not prefix:
        fail("%s is not set: run ./bazelw in place of bazel" % variable)
    return prefix

def _library(ctx, prefix, name, packages):
    result = ctx.execute(
        [prefix + "/bin/pkg-config.bin", "--cflags", "--libs"] + packages,
        environment = {"PKG_CONFIG_LIBDIR": "{0}/lib/pkgconfig:{0}/share/pkgconfig".format(prefix)},
    )
    if result.return_code:
        fail(result.stderr)

    # The compiler already searches the environment's include and lib folders.
    flags = {flag: None for flag in result.stdout.replace("\n", " ").split(" ")}
    library = "cc_library(name = %r, defines = %r, linkopts = %r)" % (
        "host_" + name if name in _CROSS else name,
        [flag[2:] for flag in flags if flag.startswith("-D")],
        [flag for flag in flags if flag.startswith("-l")] + (_QUICK_LINK if "gtest" in packages else []),
    )
    if name not in _CROSS:
        return library
    choice = {"@platforms//cpu:aarch64": "@aarch64//:" + name, "//conditions:default": ":host_" + name}
    return library + "\nalias(name = %r, actual = select(%r))" % (name, choice)

def _environment(ctx):
    libraries = _prefix(ctx, "ISOKEX_LIBRARIES")
    tools = _prefix(ctx, "ISOKEX_TOOLS")
    for program in ["clang", "grpc_cpp_plugin", "llvm-readelf", "openssl", "protoc"]:
        ctx.symlink(libraries + "/bin/" + program, "bin/" + program)
    for program in ["buf", "grpcurl", "python3"]:
        ctx.symlink(tools + "/bin/" + program, "bin/" + program)
    paths = {"{precompiled}": _prefix(ctx, "ISOKEX_PRECOMPILED"), "{prefix}": libraries}
    ctx.template("clang.sh", ctx.attr._clang, paths)
    ctx.symlink(ctx.attr._precompiled, "precompiled.h")
    ctx.template("BUILD", ctx.attr._template, paths | {
        "# {libraries}": "\n".join([_library(ctx, libraries, *item) for item in _LIBRARIES.items()]),
    })

environment = repository_rule(
    implementation = _environment,
    attrs = {
        "_clang": attr.label(default = "//tools/bazel:clang.sh.tpl"),
        "_precompiled": attr.label(default = "//tools/bazel:precompiled.h"),
        "_template": attr.label(default = "//tools/bazel:environment.BUILD.tpl"),
    },
)
