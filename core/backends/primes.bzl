"""Builds the parts of the back ends that are particular to one prime."""

load(":table.bzl", "FAMILIES", "fields_of")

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

def _assembly(machine, name, value, **common):
    native.genrule(
        name = "%s_%s_assembly" % (name, machine),
        srcs = ["//core/asm:generator", "//core/asm:generate.py"],
        outs = ["%s_%s.%s" % (name, machine, kind) for kind in ["h", "S"]],
        cmd = "$(location @env//:bin/python3) -B $(location //core/asm:generate.py) %s %s %d $(OUTS)" % (machine, name, value),
        tools = ["@env//:bin/python3"],
        **common
    )

def field_backends(name, prime, value, deps = [], **common):
    """Defines the library NAME, with NAME.h and the prime's assembly, and one for each kernel.

    The others have names such as NAME_avx512ifma and NAME_arm64, and are built only for targets
    that use them.

    Args:
      name: Of the header that defines the prime's type. It includes NAME_adx.h, which is generated.
      prime: That type, as the namespace isokex sees it.
      value: The prime.
      deps: Of the header.
      **common: Attributes for every target, such as testonly.
    """
    _assembly("adx", name, value, **common)
    native.cc_library(
        name = name,
        srcs = [name + "_adx.S"],
        hdrs = [name + ".h", name + "_adx.h"],
        deps = ["//core/field/adx"] + deps,
        **common
    )

    _assembly("arm64", name, value, tags = ["manual"], **common)
    native.cc_library(
        name = name + "_arm64",
        srcs = [name + "_arm64.S"],
        hdrs = [name + "_arm64.h"],
        linkstatic = True,
        target_compatible_with = _constraints("aarch64"),
        deps = [name, "//core/field/arm64"],
        **common
    )

    all_kernels = {
        kernels.name: (kernels, cpu)
        for family in FAMILIES
        for field, cpu in fields_of(family)
        for kernels in field.kernels
    }
    for kernels, cpu in all_kernels.values():
        native.cc_library(
            name = name + "_" + kernels.name,
            srcs = [kernels.folder + ":instance.cc"],
            copts = kernels.flags + [
                # The kernels index no array by anything but a loop's counter.
                "-fno-stack-protector",
                # Otherwise spilled vectors straddle cache lines.
                "-mstackrealign",
            ],
            local_defines = prime_defines(":" + name, prime) + kernels.defines,
            # Some kernels do not compile for some primes.
            tags = ["manual"],
            target_compatible_with = _constraints(cpu),
            deps = [name, kernels.folder],
            **common
        )

def all_instances(name, family, primes, define):
    """Defines a family's instance for each prime and field, and a library of them all.

    Args:
      name: Of that library.
      family: One of FAMILIES.
      primes: For each name that was given to field_backends, the bits of its prime.
      define: Defines one instance. It is given its name, that of the prime's library, the type of its
        field, the header that completes that type, and attributes for a cc_library.
    """
    by_cpu = {}
    for library, bits in primes.items():
        for field, cpu in fields_of(family, bits):
            instance = library + "_on_" + field.type.lower()
            kernels = [library + "_" + each.name for each in field.kernels]
            header = field.header
            if field.assembly:
                kernels.append(library + "_" + field.assembly)
                header = "%s/%s.h" % (native.package_name(), kernels[-1])
            define(instance, library, field.type, header, deps = [field.library] + kernels, target_compatible_with = _constraints(cpu))
            by_cpu.setdefault(cpu, []).append(instance)
    everywhere = by_cpu.pop(None)
    choices = {_constraints(cpu)[0]: instances for cpu, instances in by_cpu.items()}
    native.cc_library(name = name, deps = everywhere + select(choices | {"//conditions:default": []}))

def _constraints(cpu):
    return ["@platforms//cpu:" + cpu] if cpu else []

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
