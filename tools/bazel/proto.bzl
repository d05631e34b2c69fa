"""Runs protoc from the pinned environment. Every .proto file lives under //proto."""

def _generate(name, src, suffix, flags, tools = []):
    outs = [src.removesuffix(".proto") + suffix + extension for extension in [".h", ".cc"]]
    native.genrule(
        name = name + "_sources",
        srcs = [src],
        outs = outs,
        cmd = "$(execpath @env//:bin/protoc) --proto_path=proto %s $<" % flags,
        tools = ["@env//:bin/protoc"] + tools,
    )
    return outs

def cc_proto(name, src, **kwargs):
    """The messages of `src`, included by their path below //proto."""
    header, source = _generate(name, src, ".pb", "--cpp_out=$(RULEDIR)")
    native.cc_library(
        name = name,
        srcs = [source],
        hdrs = [header],
        includes = ["."],
        deps = ["@env//:protobuf"],
        **kwargs
    )

def cc_grpc(name, src, messages, **kwargs):
    """The gRPC stubs of `src`, whose cc_proto target is `messages`."""
    plugin = "@env//:bin/grpc_cpp_plugin"
    flags = "--grpc_out=$(RULEDIR) --plugin=protoc-gen-grpc=$(execpath %s)" % plugin
    header, source = _generate(name, src, ".grpc.pb", flags, [plugin])
    native.cc_library(
        name = name,
        srcs = [source],
        hdrs = [header],
        deps = [messages, "@env//:grpc"],
        **kwargs
    )
