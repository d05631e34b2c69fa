"""OpenSSL's libcrypto as an archive, installed only when a target needs it."""

load(":install.bzl", "install")

_BUILD = """
cc_import(
    name = "crypto",
    static_library = "libcrypto.a",
    visibility = ["@//library/c:__pkg__"],
)
"""

def _static_openssl(ctx):
    ctx.symlink(install(ctx, "static_openssl") + "/lib/libcrypto.a", "libcrypto.a")
    ctx.file("BUILD", _BUILD)

static_openssl = repository_rule(implementation = _static_openssl)
