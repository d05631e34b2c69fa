"""A toolchain for aarch64 and what the library links there, installed only under --config=aarch64."""

load(":install.bzl", "install", "run_recipe")

def _aarch64(ctx):
    host = ctx.getenv("ISOKEX_LIBRARIES")
    prefix = install(ctx, "aarch64")
    abseil = run_recipe(ctx, ["aarch64/abseil.sh"], ["aarch64/abseil.txt"])
    openssl = run_recipe(ctx, ["aarch64/openssl.sh"], ["aarch64/Cargo.lock", "libraries.txt"])
    for source, name in {
        abseil: "abseil",
        abseil + "/LICENSE": "licences/abseil",
        host + "/include/nlohmann": "json/nlohmann",
        openssl: "openssl",
        openssl + "/LICENSE.txt": "licences/openssl",
    }.items():
        ctx.symlink(source, name)
    ctx.template("qemu.sh", ctx.attr._qemu, {"{prefix}": prefix})
    ctx.template("BUILD", ctx.attr._template, {
        "{flags}": run_recipe(ctx, ["aarch64/flags.sh"]),
        "{host}": host,
        "{prefix}": prefix,
    })

aarch64 = repository_rule(
    implementation = _aarch64,
    attrs = {
        "_qemu": attr.label(default = "//tools/bazel:qemu.sh.tpl"),
        "_template": attr.label(default = "//tools/bazel:aarch64.BUILD.tpl"),
    },
)
