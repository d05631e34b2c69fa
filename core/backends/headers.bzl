"""Writes the table of back ends as C++."""

load(":table.bzl", "BACKENDS", "FAMILIES", "fields_of")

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

def _cases(answer):
    lines = []
    for name, row in BACKENDS.items():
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

def _select_for(family):
    return _SELECT.format(family = family.title(), cases = _cases(lambda row: _select(getattr(row, family))))

def _library(name, includes, body, **attributes):
    text = _HEADER.format(includes = "\n".join(["#include " + each for each in includes]), body = body)
    native.genrule(name = name + "_header", outs = [name + ".h"], cmd = "cat >$@ <<'END'\n%sEND" % text)
    native.cc_library(name = name, hdrs = [name + ".h"], **attributes)

def backend_names(name):
    """Defines the library of NAME.h, which has the enum Backend, its names and the CPU's tests.

    Args:
      name: Of the library.
    """
    _library(name, ["<array>", "<string_view>"], _NAMES.format(
        enumerators = ", ".join(["k" + backend for backend in BACKENDS]),
        count = len(BACKENDS) + 1,
        names = ", ".join(['"%s"' % backend.lower() for backend in BACKENDS]),
        cases = _cases(_supports),
        wins = _cases(_wins),
    ))

def backend_fields(name):
    """Defines the library of NAME.h, which has SelectForSidh and SelectForCtidh.

    Args:
      name: Of the library.
    """
    fields = [field for family in FAMILIES for field, _ in fields_of(family)]
    headers = depset([field.header for field in fields] + ["core/backends/names.h", "core/backends/selection.h"])
    _library(
        name,
        ['"%s"' % header for header in sorted(headers.to_list())],
        "\n".join([_select_for(family) for family in FAMILIES]),
        deps = depset([":names", ":selection"] + [field.library for field in fields]).to_list(),
    )
