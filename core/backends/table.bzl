"""The table of back ends. The enum, the CPU test, the instances and the selection follow from it.

To add a back end, write its FieldBackend in a folder of core/field/, and add its row here.
"""

def _field(type, header, kernels = [], assembly = None):
    """Describes a FieldBackend.

    Args:
      type: The template that makes it of a prime.
      header: Where that is declared, under core/field/. The folder's library has the folder's name.
      kernels: What it calls that must be compiled for each prime with flags of its own.
      assembly: The machine of core/asm whose functions it calls, unless a prime's header has them.
    """
    return struct(
        type = type,
        header = "core/field/" + header,
        library = "//core/field/" + header.split("/")[0],
        kernels = kernels,
        assembly = assembly,
    )

def _kernels(name, folder, flags, defines = []):
    """Describes a build of instance.cc in a folder of core/field/. Nothing else has -m flags."""
    return struct(name = name, folder = "//core/field/" + folder, flags = flags, defines = defines)

def _uses(single, lanes = None, break_even = 0):
    """Says how a family of schemes computes on a back end.

    Args:
      single: The field for requests that are computed one at a time.
      lanes: The field for several at once, if there is one.
      break_even: The fewest requests that finish sooner in lanes, as the benchmarks show. A
        dictionary gives it by the bits of the prime, and then other primes have no lanes.
    """
    return struct(single = single, lanes = lanes, break_even = break_even)

_IFMA_KERNELS = _kernels("avx512ifma", "avx512", ["-mavx512ifma"])
_EXACT_ROUNDING = ["-fno-fast-math", "-ffp-contract=off"]

_PORTABLE = _field("Portable", "portable/portable.h")
_ADX = _field("Adx", "adx/adx.h")
_STRIP_ADX = _field("StripAdx", "adx/adx.h")
_ARM64 = _field("Arm64", "arm64/arm64.h", assembly = "arm64")
_STRIP_ARM64 = _field("StripArm64", "arm64/arm64.h", assembly = "arm64")
_AVX2 = _field("Avx2", "fma/fma_backend.h", [
    _kernels("avx2", "fma", ["-mavx2", "-mfma"] + _EXACT_ROUNDING, ["ISOKEX_LANES=4"]),
])
_AVX512F = _field("Avx512F", "fma/fma_backend.h", [
    _kernels("avx512f", "fma", ["-mavx512f"] + _EXACT_ROUNDING, ["ISOKEX_LANES=8"]),
])
_IFMA = _field("Avx512Ifma", "avx512/vector_backend.h", [_IFMA_KERNELS])
_PACKED_KERNELS = [_IFMA_KERNELS, _kernels("packed", "packed", ["-mavx512ifma"])]
_PACKED = _field("Packed", "packed/packed_backend.h", _PACKED_KERNELS)
_PACKED_WITH_TWIN = _field("Packed", "packed/packed_backend.h", _PACKED_KERNELS + [_kernels("twin", "twin", ["-mavx512ifma"])])
_TILED = _field("TiledIfma", "tiled/tiled_backend.h", [_IFMA_KERNELS, _kernels("tiled", "tiled", ["-mavx512ifma"])])

# The rows go from the slowest to the fastest, and "auto" takes the last that the CPU can run. A
# row's key names its enumerator, and in lower case its flag value. `cpu` is an architecture of
# @platforms//cpu, and `features` are arguments of __builtin_cpu_supports. If a row has `wins_on`,
# "auto" takes it only on those CPUs, which are arguments of __builtin_cpu_is.
BACKENDS = {
    "Portable": struct(
        cpu = None,
        features = [],
        sidh = _uses(_PORTABLE),
        ctidh = _uses(_PORTABLE),
    ),
    "Adx": struct(
        cpu = "x86_64",
        features = ["bmi2", "adx"],
        sidh = _uses(_ADX),
        ctidh = _uses(_STRIP_ADX),
    ),
    "Avx2": struct(
        cpu = "x86_64",
        features = ["bmi2", "adx", "avx2", "fma"],
        # It wins on a Zen 3, and on a Zen 5, which always has a later row. Many other CPUs have
        # half as many units for it, or fewer.
        wins_on = ["amdfam19h"],
        sidh = _uses(_ADX, _AVX2, break_even = 3),
        ctidh = _uses(_STRIP_ADX, _AVX2, break_even = 3),
    ),
    "Avx512F": struct(
        cpu = "x86_64",
        features = ["bmi2", "adx", "avx512f"],
        sidh = _uses(_ADX, _AVX512F, break_even = 6),
        ctidh = _uses(_STRIP_ADX, _AVX512F, break_even = {511: 5, 1020: 6, 2047: 6}),
    ),
    "Avx512Ifma": struct(
        cpu = "x86_64",
        features = ["bmi2", "adx", "avx512f", "avx512ifma"],
        sidh = _uses(_PACKED_WITH_TWIN, _IFMA, break_even = 5),
        ctidh = _uses(_PACKED, _TILED, break_even = {511: 4, 1020: 6, 2047: 7}),
    ),
    "Arm64": struct(
        cpu = "aarch64",
        features = [],
        sidh = _uses(_ARM64),
        ctidh = _uses(_STRIP_ARM64),
    ),
}

FAMILIES = ["sidh", "ctidh"]

def fields_of(family, bits = None):
    """Lists the fields that a family uses, each once.

    Args:
      family: One of FAMILIES.
      bits: The length of a prime, to leave out the lanes that it does not have.

    Returns:
      Pairs of a field and its CPU, which is None if any will do.
    """
    found = {}
    for row in BACKENDS.values():
        uses = getattr(row, family)
        has_lanes = uses.lanes and (bits == None or type(uses.break_even) == "int" or bits in uses.break_even)
        for field in [uses.single] + ([uses.lanes] if has_lanes else []):
            found.setdefault(field.type, (field, row.cpu))
    return found.values()
