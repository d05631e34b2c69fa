"""The headers of jwt-cpp, the verifier of tokens, installed only when a target needs them."""

load("//tools/bazel:install.bzl", "install")

_BUILD = """
cc_library(
    name = "jwt_cpp",
    hdrs = glob(["include/jwt-cpp/**"]),
    defines = ["JWT_DISABLE_PICOJSON"],
    includes = ["include"],
    visibility = ["@//service/tokens:__pkg__"],
    deps = ["@env//:json", "@env//:ssl"],
)
"""

def _jwt_cpp(ctx):
    ctx.symlink(install(ctx, "jwt_cpp") + "/include/jwt-cpp", "include/jwt-cpp")
    ctx.file("BUILD", _BUILD)

jwt_cpp = repository_rule(implementation = _jwt_cpp)
