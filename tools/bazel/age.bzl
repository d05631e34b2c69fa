"""The programs of age, installed only when a target needs them."""

load(":install.bzl", "install")

def _age(ctx):
    prefix = install(ctx, "age")
    for path in ["bin/age", "bin/age-keygen"]:
        ctx.symlink(prefix + "/" + path, path)
    ctx.file("BUILD", 'filegroup(name = "age", srcs = glob(["bin/*"]), visibility = ["//visibility:public"])')

age = repository_rule(implementation = _age)
