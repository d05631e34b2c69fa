"""Builds the parts of the back ends that are particular to one prime."""

X86_64 = ["@platforms//cpu:x86_64"]

def power(base, exponent):
    """For writing a prime's value.

    Args:
      base: An integer.
      exponent: Another, not negative.

    Returns:
      base^exponent.
    """
    result = 1
    for _ in range(exponent):
        result *= base
    return result

def field_backends(name, prime, value, deps = [], **common):
    """Defines the libraries NAME, NAME_avx512f and NAME_avx512ifma.

    The first holds NAME.h and the prime's assembly. The others hold its vector kernels.

    Args:
      name: Of the header that defines the prime's type. It includes NAME_adx.h, which is generated.
      prime: That type, as the namespace isokex sees it.
      value: The prime.
      deps: Of the header.
      **common: Attributes for every target, such as testonly.
    """
    native.genrule(
        name = name + "_assembly",
        srcs = ["//core/asm:generator", "//core/asm:generate.py"],
        outs = [name + "_adx.h", name + "_adx.S"],
        cmd = "$(location @env//:bin/python3) -B $(location //core/asm:generate.py) %s %d $(OUTS)" % (name, value),
        tools = ["@env//:bin/python3"],
        **common
    )
    native.cc_library(
        name = name,
        srcs = [name + "_adx.S"],
        hdrs = [name + ".h", name + "_adx.h"],
        deps = ["//core/field/adx"] + deps,
        **common
    )

    for feature, multiplier in [("avx512f", "Multiplier32"), ("avx512ifma", "Multiplier52")]:
        _vector_kernels(name + "_" + feature, "avx512", feature, name, prime, ["ISOKEX_MULTIPLIER=" + multiplier], **common)

def packed_kernels(name, prime):
    """Defines the library NAME_packed, for a prime of more than 400 bits.

    Args:
      name: As it was given to field_backends.
      prime: The same.
    """
    _vector_kernels(name + "_packed", "packed", "avx512ifma", name, prime)

def tiled_kernels(name, prime):
    """Defines the library NAME_tiled, which must be linked with NAME_avx512ifma.

    Args:
      name: As it was given to field_backends.
      prime: The same.
    """
    _vector_kernels(name + "_tiled", "tiled", "avx512ifma", name, prime)

# The only targets with -m flags.
def _vector_kernels(name, folder, feature, library, prime, defines = [], **common):
    native.cc_library(
        name = name,
        srcs = ["//core/field/%s:instance.cc" % folder, "//core/field/avx512:instructions.h"],
        copts = [
            "-m" + feature,
            # The kernels index no array by anything but a loop's counter.
            "-fno-stack-protector",
            # Otherwise spilled vectors straddle cache lines.
            "-mstackrealign",
        ],
        local_defines = prime_defines(":" + library, prime) + defines,
        target_compatible_with = X86_64,
        deps = [library, "//core/field/" + folder],
        **common
    )

def prime_defines(name, prime):
    """The macros that tell a file, which is compiled for each prime, its prime.

    Args:
      name: The label of the first library that field_backends defined.
      prime: The prime's type.

    Returns:
      Definitions of ISOKEX_PRIME_HEADER and ISOKEX_PRIME.
    """
    label = native.package_relative_label(name)
    return [
        "ISOKEX_PRIME_HEADER='\"%s/%s.h\"'" % (label.package, label.name),
        "ISOKEX_PRIME=" + prime,
    ]
