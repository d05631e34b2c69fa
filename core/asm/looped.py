"""Montgomery products modulo a prime whose words do not fit the registers.

The running total lives on the stack, and one loop goes over the rows. As in montgomery.py, the two
sums of a row ride the overflow flag (ADOX) and the carry flag (ADCX).
"""

from assembler import Constants, Function, Number
from prime import Prime

ACCUMULATORS = 4


def looped_product(f: Function, prime: Prime, constants: Constants, a: Number, b: Number) -> None:
    """Output = a * b / R, reduced row by row."""
    n = prime.words
    other_high, lowest, top, row = f.accumulators
    highs = (f.high, other_high)
    modulus, zero = constants.number(prime.value, n), constants.number(0, 1)[0]
    total = f.scratch(n)

    def add_row(factor: Number, first: str, shift: int) -> str:
        """Adds factor * rdx to (first, total[1:]), and moves the words down by `shift`.

        Leaves the lowest word in `lowest`, and both flags' carries pending for the top word,
        whose register it returns.
        """
        f.emit("xor", "eax", "eax")
        f.emit("mulx", highs[0], f.low, factor[0])
        f.emit("adox", f.low, first)
        f.emit("mov", lowest, f.low)
        for j in range(1, n):
            f.emit("mulx", highs[j % 2], f.low, factor[j])
            f.emit("adox", f.low, total[j])
            f.emit("adcx", f.low, highs[(j - 1) % 2])
            f.emit("mov", total[j - shift], f.low)
        return highs[(n - 1) % 2]

    f.emit("xor", row, row)
    f.store(total, [row] * n)
    loop = f.label("row")
    f.emit("mov", "rdx", b.indexed(row)[0])
    f.emit("mov", top, add_row(a, total[0], shift=0))
    f.emit("adox", top, zero)
    f.emit("adcx", top, zero)

    f.emit("mov", "rdx", lowest)
    f.emit("imul", "rdx", constants.number(prime.quotient_factor, 1)[0])
    f.emit("adcx", top, add_row(modulus, lowest, shift=1))
    f.emit("adox", top, zero)
    f.emit("mov", total[n - 1], top)
    f.emit("inc", row)
    f.emit("cmp", row, n)
    f.emit("jne", loop)

    out = f.output(top)
    for j in range(n):
        f.emit("mov", f.low, total[j])
        f.emit("mov", out[j], f.low)
