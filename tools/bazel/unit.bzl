"""Compiles the C++ files of a folder together."""

def cc_unit(name, srcs = None, hdrs = None, **attributes):
    """Defines a cc_library whose sources are compiled as one translation unit.

    Outside the core, most of a file's time goes into parsing the headers of Abseil, protobuf or
    gRPC, which a unit does once. In return, its files must give different names to what they keep
    in unnamed namespaces.

    Args:
      name: Of the library.
      srcs: By default, every .cc file of the package.
      hdrs: By default, every .h file of the package.
      **attributes: For the cc_library.
    """
    srcs = native.glob(["*.cc"]) if srcs == None else srcs
    hdrs = native.glob(["*.h"]) if hdrs == None else hdrs
    if len(srcs) < 2:
        native.cc_library(name = name, srcs = srcs, hdrs = hdrs, **attributes)
        return
    native.cc_library(name = name + "_parts", textual_hdrs = srcs, visibility = ["//visibility:private"])
    _unit_source(name = name + "_unit", srcs = srcs)

    # As implementation_deps, the sources do not become inputs of the library's users.
    native.cc_library(
        name = name,
        srcs = [name + "_unit"],
        hdrs = hdrs,
        implementation_deps = [name + "_parts"] + attributes.pop("implementation_deps", []),
        **attributes
    )

def _write_unit(ctx):
    unit = ctx.actions.declare_file(ctx.label.name + ".cc")
    line = '#include "%s"  // NOLINT(bugprone-suspicious-include)\n'
    ctx.actions.write(unit, "".join([line % source.path for source in ctx.files.srcs]))
    return DefaultInfo(files = depset([unit]))

_unit_source = rule(_write_unit, attrs = {"srcs": attr.label_list(allow_files = True)})
