"""Writes the table of back ends as C++."""

load(":table.bzl", "BACKENDS", "FAMILIES")

_HEADER = """\
// This file is generated from core/backends/table.bzl.

#pragma once

{includes}

namespace isokex {{

{body}
}}  // namespace isokex
"""

_NAMES = """\
enum class Backend : int {{ kAuto, {enumerators} }};

inline constexpr std::array<std::string_view, {count}> kBackendNames = {{"auto", {names}}};

// For AVX2 and AVX-512, the builtin also asks whether the system saves its registers.
inline bool CpuCanRun(Backend backend) {{
#ifdef __x86_64__
  __builtin_cpu_init();
#endif
  switch (backend) {{
{cases}    default: return false;
  }}
}}

// Returns whether a back end that the CPU can run beats those before it there.
inline bool WinsOnThisCpu(Backend backend) {{
  switch (backend) {{
{wins}    default: return false;
  }}
}}

// Returns the back end that kAuto stands for.
inline Backend FastestBackend() {{
  auto backend = static_cast<Backend>(kBackendNames.size() - 1);
  while (!CpuCanRun(backend) || !WinsOnThisCpu(backend))
    backend = static_cast<Backend>(static_cast<int>(backend) - 1);
  return backend;
}}
"""

_SELECT = """\
template <class Instances, class P>
SelectionOf<typename Instances::Interface> SelectFor{family}(Backend backend) {{
  switch (backend) {{
{cases}    default: return {{}};
  }}
}}
"""

# The server and the command show these names in their help, and are built for x86-64 alone.
_ROWS = {
    "@platforms//cpu:x86_64": {name: row for name, row in BACKENDS.items() if row.cpu in (None, "x86_64")},
    "//conditions:default": BACKENDS,
}

def _cases(rows, answer):
    lines = []
    for name, row in rows.items():
        case = "    case Backend::k%s: return %s;\n" % (name, answer(row))
        lines.append("#ifdef __%s__\n%s#endif\n" % (row.cpu, case) if row.cpu else case)
    return "".join(lines)

def _supports(row):
    return " && ".join(['__builtin_cpu_supports("%s")' % feature for feature in row.features]) or "true"

def _wins(row):
    return " || ".join(['__builtin_cpu_is("%s")' % cpu for cpu in getattr(row, "wins_on", [])]) or "true"

def _select(uses):
    arguments = [uses.single.type + "<P>"]
    if uses.lanes:
        count = uses.break_even
        if type(count) == "dict":
            count = "".join(["P::kBits == %d ? %d : " % case for case in count.items()]) + "0"
        arguments += [uses.lanes.type + "<P>", "(%s)" % count]
    return "SelectInstances<Instances, %s>()" % ", ".join(arguments)

def _select_for(rows, family):
    return _SELECT.format(family = family.title(), cases = _cases(rows, lambda row: _select(getattr(row, family))))

def _fields(rows):
    all_uses = [getattr(row, family) for family in FAMILIES for row in rows.values()]
    return [field for uses in all_uses for field in [uses.single, uses.lanes] if field]

def _by_cpu(of_rows):
    return select({cpu: of_rows(rows) for cpu, rows in _ROWS.items()})

def _library(name, includes, body, **attributes):
    def command(rows):
        text = _HEADER.format(includes = "\n".join(["#include " + each for each in includes(rows)]), body = body(rows))
        return "cat >$@ <<'END'\n%sEND" % text

    native.genrule(name = name + "_header", outs = [name + ".h"], cmd = _by_cpu(command))
    native.cc_library(name = name, hdrs = [name + ".h"], **attributes)

def backend_names(name):
    """Defines the library of NAME.h, which has the enum Backend, its names and the CPU's tests.

    Args:
      name: Of the library.
    """
    _library(name, lambda _: ["<array>", "<string_view>"], lambda rows: _NAMES.format(
        enumerators = ", ".join(["k" + backend for backend in rows]),
        count = len(rows) + 1,
        names = ", ".join(['"%s"' % backend.lower() for backend in rows]),
        cases = _cases(rows, _supports),
        wins = _cases(rows, _wins),
    ))

def backend_fields(name):
    """Defines the library of NAME.h, which has SelectForSidh and SelectForCtidh.

    Args:
      name: Of the library.
    """

    def includes(rows):
        headers = [field.header for field in _fields(rows)] + ["core/backends/names.h", "core/backends/selection.h"]
        return ['"%s"' % header for header in sorted(depset(headers).to_list())]

    _library(
        name,
        includes,
        lambda rows: "\n".join([_select_for(rows, family) for family in FAMILIES]),
        deps = _by_cpu(lambda rows: depset([":names", ":selection"] + [field.library for field in _fields(rows)]).to_list()),
    )
