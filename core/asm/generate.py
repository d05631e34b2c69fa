"""Writes a back end's assembly for one prime, and a header that declares it.

Usage: generate.py adx|arm64 NAME PRIME HEADER_FILE ASSEMBLY_FILE

Every function takes (out, a) or (out, a, b) in Montgomery form, with `out` apart from both. An
Fp2 element is its real part, then its imaginary part. Operands obey the limits of
core/field/bounds.h, and results are below 2p. strips.py has further functions, and its own limits.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import strips
from adx import AdxFunction
from arm64 import Arm64Function
from machine import Constants, Function
from montgomery import LOOPED_WIDTH, Montgomery
from prime import Prime

MACHINES: dict[str, type[Function]] = {"adx": AdxFunction, "arm64": Arm64Function}

# kMaxFactor of core/field/bounds.h: this multiple of p keeps a difference from going negative.
MAX_FACTOR = 16


def fp_mul(m: Montgomery) -> None:
    m.product(m.f.addressable(m.f.b, m.n), m.f.keep_readable(m.f.a), at=0)


def fp_square(m: Montgomery) -> None:
    """With a reduction by blocks, a square of its own is 10 to 17% faster than a product."""
    a = m.f.addressable(m.f.a, m.n)
    if m.prime.zero_words:
        m.reduce(m.wide_square(a))
    else:
        m.product(a, a, at=0)


def fp2_mul(m: Montgomery) -> None:
    """Three products, in Gauss's arrangement, which never subtracts at double width.

    On a Zen 4, four products took 10 to 18% longer, a separate reduction 6 to 10%, and Karatsuba
    over the words 15 to 20%.
    """
    a0, a1, b0, b1 = m.f.a, m.f.a.from_word(m.n), m.f.b, m.f.b.from_word(m.n)
    offset = m.multiple_of_p(2 * MAX_FACTOR)
    a_sum = m.linear(a0, ("+", a1))
    minus_b_sum = m.linear(offset, ("-", b0), ("-", b1))
    b_difference = m.linear(offset, ("+", b1), ("-", b0))
    a0, b0 = m.f.keep_readable(a0), m.f.keep_readable(b0)
    shared = m.wide_product(a_sum, b0, m.n)
    m.product(minus_b_sum, a0.from_word(m.n), at=0, plus=shared)
    m.product(b_difference, a0, at=m.n, plus=shared)


def fp2_square(m: Montgomery) -> None:
    """(a0 + a1)(a0 - a1) + 2 a0 a1 i."""
    a0, a1 = m.f.a, m.f.a.from_word(m.n)
    total = m.linear(a0, ("+", a1))
    difference = m.linear(m.multiple_of_p(MAX_FACTOR), ("+", a0), ("-", a1))
    twice_a0 = m.linear(a0, ("+", a0))
    a1 = m.f.keep_readable(a1)
    m.product(total, difference, at=0)
    m.product(twice_a0, a1, at=m.n)


STRIP_FUNCTIONS = {
    "FpAdd": strips.Strips.add,
    "FpSub": strips.Strips.subtract,
    "FpMul": strips.Strips.multiply,
    "FpSquare": strips.Strips.square,
    "WideMul": strips.Strips.multiply_wide,
    "WideAddMul": strips.Strips.accumulate_wide,
    "ReduceWide": strips.Strips.reduce_wide,
}


def parameters(member: str, words: int) -> str:
    """In C++."""
    narrow, wide = f"Words<{words}>&", f"Words<{2 * words}>&"
    if member == "ReduceWide":
        return f"{narrow} out, {wide}"
    operands = f", const {narrow}" * (1 if member.endswith("Square") else 2)
    return f"{wide if member.startswith('Wide') else narrow} out{operands}"


def write_functions(
    machine: type[Function], name: str, prime: Prime, constants: Constants
) -> dict[str, Function]:
    """The prime's functions, by their names in C++."""
    functions = {}

    def begin(member: str, width: int) -> Function:
        functions[member] = machine(f"isokex_{name}_{member}", width, prime, constants)
        return functions[member]

    if strips.suits(prime):
        for member, method in STRIP_FUNCTIONS.items():
            method(strips.Strips(begin(member, strips.WIDTH)))
        return functions

    if prime.words > machine.MAX_WIDTH:
        for member in ("FpMul", "FpSquare"):
            f = begin(member, LOOPED_WIDTH)
            Montgomery(f).looped_product(f.a, f.b if member == "FpMul" else f.a)
        return functions

    writers: dict[str, Callable[[Montgomery], None]] = {"FpMul": fp_mul, "FpSquare": fp_square}
    # These hold multiples of p in their words. The back end builds them from FpMul otherwise.
    if 4 * MAX_FACTOR * prime.value < 2 ** (64 * prime.words):
        writers |= {"Fp2Mul": fp2_mul, "Fp2Square": fp2_square}
    for member, write in writers.items():
        write(Montgomery(begin(member, prime.words), compact=member.startswith("Fp2")))
    return functions


def header(machine: type[Function], prime: Prime, functions: dict[str, Function]) -> str:
    words = f"Words<{prime.words}>"
    value = ", ".join(hex(prime.value >> 64 * i & (2**64 - 1)) for i in range(prime.words))
    lines = [
        "// Written by core/asm/generate.py.",
        "#pragma once",
        f'#include "{machine.DECLARED_IN}"',
        f"template <> struct isokex::{machine.DECLARED_AS}<isokex::{words}{{{value}}}> {{",
    ]
    for member, function in functions.items():
        lines.append(
            f'  static void {member}({parameters(member, prime.words)}) __asm__("{function.name}");'
        )
    return "\n".join([*lines, "};", ""])


def assembly(machine: type[Function], functions: dict[str, Function], constants: Constants) -> str:
    parts = [
        machine.FILE_START,
        *(function.text() for function in functions.values()),
        constants.text(),
        machine.FILE_END,
        '.section .note.GNU-stack, "", %progbits\n',
    ]
    return "\n".join(parts)


def main(backend: str, name: str, value: str, header_file: str, assembly_file: str) -> None:
    machine, prime, constants = MACHINES[backend], Prime(int(value)), Constants()
    functions = write_functions(machine, name, prime, constants)
    Path(header_file).write_text(header(machine, prime, functions))
    Path(assembly_file).write_text(assembly(machine, functions, constants))


if __name__ == "__main__":
    main(*sys.argv[1:])
