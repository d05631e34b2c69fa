"""Prints the adx back end's assembly: products and squares in Fp and Fp2, for each prime.

Every function takes (out, a) or (out, a, b) in Montgomery form, with `out` apart from both. An
Fp2 element is its real part, then its imaginary part. Operands obey ProductFits and SquareFits
of core/field/bounds.h, and results are below 2p. docs/performance.md has the rival methods.
"""

from collections.abc import Callable

from assembler import Constants, Function
from montgomery import Montgomery, Prime

PRIMES = (Prime(216, 137), Prime(250, 159), Prime(305, 192), Prime(372, 239))

# kMaxFactor of core/field/bounds.h: this multiple of p keeps a difference from going negative.
MAX_FACTOR = 16


def fp_mul(m: Montgomery) -> None:
    m.product(m.f.addressable(m.f.b, m.n), m.f.lasting(m.f.a), at=0)


def fp_square(m: Montgomery) -> None:
    m.reduce(m.wide_square(m.f.addressable(m.f.a, m.n)))


def fp2_mul(m: Montgomery) -> None:
    """Three products, in Gauss's arrangement, which never subtracts at double width."""
    a0, a1, b0, b1 = m.f.a, m.f.a.from_word(m.n), m.f.b, m.f.b.from_word(m.n)
    offset = m.multiple_of_p(2 * MAX_FACTOR)
    a_sum = m.linear(a0, ("+", a1))
    minus_b_sum = m.linear(offset, ("-", b0), ("-", b1))
    b_difference = m.linear(offset, ("+", b1), ("-", b0))
    a0, b0 = m.f.lasting(a0), m.f.lasting(b0)
    shared = m.wide_product(a_sum, b0)
    m.product(minus_b_sum, a0.from_word(m.n), at=0, plus=shared)
    m.product(b_difference, a0, at=m.n, plus=shared)


def fp2_square(m: Montgomery) -> None:
    """(a0 + a1)(a0 - a1) + 2 a0 a1 i."""
    a0, a1 = m.f.a, m.f.a.from_word(m.n)
    total = m.linear(a0, ("+", a1))
    difference = m.linear(m.multiple_of_p(MAX_FACTOR), ("+", a0), ("-", a1))
    twice_a0 = m.linear(a0, ("+", a0))
    a1 = m.f.lasting(a1)
    m.product(total, difference, at=0)
    m.product(twice_a0, a1, at=m.n)


OPERATIONS: tuple[Callable[[Montgomery], None], ...] = (fp_mul, fp_square, fp2_mul, fp2_square)


def main() -> None:
    constants = Constants()
    print("#if defined(__x86_64__)\n.intel_syntax noprefix")
    for prime in PRIMES:
        for operation in OPERATIONS:
            function = Function(f"isokex_{prime.name}_{operation.__name__}", prime.words)
            operation(Montgomery(function, prime, constants))
            print(function.text())
    print(constants.text())
    print('#endif\n.section .note.GNU-stack, "", %progbits')


if __name__ == "__main__":
    main()
