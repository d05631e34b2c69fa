"""Products and Montgomery reduction, row by row, modulo a prime whose words fit the registers.

A row multiplies a number by the word in rdx. Its two sums ride the overflow flag (ADOX) and the
carry flag (ADCX), and so run at once.

Where p = -1 mod 2^64, as for SIDH, each quotient word of a reduction is simply the lowest word
left, and adding q * p is dropping that word and adding q * (p + 1), whose low words are zero
(Faz-Hernandez, Lopez, Ochoa-Jimenez and Rodriguez-Henriquez, 2018, section 5).
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from assembler import Constants, Function, Number
from prime import Prime


class Montgomery:
    def __init__(self, function: Function, prime: Prime, constants: Constants) -> None:
        self.f, self.prime, self.constants = function, prime, constants
        self.n = prime.words
        # What a reduction multiplies by: p + 1 without its zero words, or else p.
        modulus = (prime.value + 1) >> 64 * prime.zero_words if prime.zero_words else prime.value
        self.modulus_words = self.n - prime.zero_words
        self.modulus = constants.number(modulus, self.modulus_words)
        self.zero = constants.number(0, 1)[0]

    def linear(self, first: Number, *terms: tuple[str, Number]) -> Number:
        """first +- term +- ..., on the stack. No step may borrow or overflow."""
        f, registers = self.f, self.f.accumulators
        # The arguments' registers are among the accumulators of the widest prime.
        free = [r for r in [f.low, f.high, *registers] if r not in ("rsi", "rdi")][: self.n]
        for i, register in enumerate(free):
            f.load(register, first, i)
        for sign, term in terms:
            self._chain(sign, free, term)
        result = f.scratch(self.n)
        f.store(result, free)
        return result

    def multiple_of_p(self, k: int) -> Number:
        return self.constants.number(k * self.prime.value, self.n)

    def _chain(self, sign: str, registers: Sequence[str], term: Number) -> None:
        start, carry = {"+": ("add", "adc"), "-": ("sub", "sbb")}[sign]
        for i, register in enumerate(registers):
            self.f.emit(carry if i else start, register, term[i])

    def _first_row(self, window: Sequence[str], factor: Number) -> None:
        """(high, window) = factor * rdx."""
        f = self.f
        f.emit("mulx", window[0], f.high, factor[0])
        for j in range(1, len(window)):
            f.emit("mulx", window[j], f.low, factor[j])
            f.emit("adc" if j > 1 else "add", window[j - 1], f.low)
        if len(window) > 1:
            f.emit("adc", window[-1], 0)

    def _row(self, window: Sequence[str], factor: Number, extra: str = "") -> None:
        """(high, window) = window + factor * rdx + extra: every word moves down one register."""
        f = self.f
        f.emit("xor", "eax", "eax")
        f.emit("mov", f.high, window[0])
        if extra:
            f.emit("adox", f.high, extra)
        for j, (below, register) in enumerate(pairwise([f.high, *window])):
            if j:
                f.emit("adox", below, register)
            f.emit("mulx", register, f.low, factor[j])
            f.emit("adcx", below, f.low)
        f.emit("adox", window[-1], self.zero)
        f.emit("adc", window[-1], 0)

    def _reduce_one_word(self, window: Sequence[str]) -> None:
        """window = ((high, window) + q * p) / 2^64, for the q that makes this exact."""
        f, zeros = self.f, self.prime.zero_words
        f.emit("mov", "rdx", f.high)
        if not zeros:
            f.emit("imul", "rdx", self.constants.number(self.prime.quotient_factor, 1)[0])
        f.emit("xor", "eax", "eax")
        for j in range(self.modulus_words):
            f.emit("mulx", f.high, f.low, self.modulus[j])
            if zeros + j:
                f.emit("adox", window[zeros + j - 1], f.low)
            else:
                # This word cancels the one that was dropped, with a carry unless both are zero.
                f.emit("adox", f.low, self.constants.number(2**64 - 1, 1)[0])
            f.emit("adcx", window[zeros + j], f.high)
        f.emit("adox", window[-1], self.zero)

    def wide_product(self, factor: Number, rows: Number) -> Number:
        """Words of `factor` are memory operands; those of `rows` pass through rdx."""
        f, n = self.f, self.n
        wide, window = f.scratch(2 * n), f.accumulators
        for i in range(n):
            f.load("rdx", rows, i)
            (self._row if i else self._first_row)(window, factor)
            f.emit("mov", wide[i], f.high)
        f.store(wide.from_word(n), window)
        return wide

    def wide_square(self, a: Number) -> Number:
        """Each cross product once; then one pass doubles them and adds the squares."""
        wide = self.f.scratch(2 * self.n)
        self.cross_products(wide, a, self.n)
        self.double_and_add_squares(wide, a)
        return wide

    def cross_products(self, wide: Number, a: Number, n: int) -> None:
        """Of the n words of `a`. The lowest and highest of the 2n words are left unwritten."""
        f, window = self.f, self.f.accumulators[: n - 1]
        for i in range(n - 1):
            f.emit("mov", "rdx", a[i])
            if i == 0:
                self._first_row(window, a.from_word(1))
            else:
                self._row(window, a.from_word(i + 1))
            f.store(wide.from_word(2 * i + 1), [f.high, window[0]])
            window = window[1:]

    def double_and_add_squares(self, wide: Number, a: Number) -> None:
        f, n = self.f, self.n
        word = f.accumulators[0]
        f.emit("xor", "eax", "eax")
        for k in range(2 * n):
            if k % 2 == 0:
                f.emit("mov", "rdx", a[k // 2])
                f.emit("mulx", f.high, f.low, "rdx")
            f.emit("mov", word, wide[k] if 0 < k < 2 * n - 1 else 0)
            f.emit("adcx", word, word)
            f.emit("adox", word, f.high if k % 2 else f.low)
            f.emit("mov", wide[k], word)

    def reduce(self, wide: Number) -> None:
        """Output = wide / R, where p + 1 has zero words.

        A whole block of low words is then its own quotient, so rows overlap.
        """
        f, n, z = self.f, self.n, self.prime.zero_words
        window = f.accumulators[: self.modulus_words]
        for register in window:
            f.emit("xor", register, register)
        out = f.output(f.accumulators[self.modulus_words])
        for i in range(n):
            f.emit("mov", "rdx", wide[i])
            self._row(window, self.modulus, extra=wide[z + i])
            f.emit("mov", wide[z + i] if z + i < n else out[z + i - n], f.high)
        self._chain("+", window, wide.from_word(z + n))
        f.store(out.from_word(z), window)

    def product(self, factor: Number, rows: Number, at: int, plus: Number | None = None) -> None:
        """Output from word `at` = (factor * rows + plus) / R, reduced row by row (Longa, 2022)."""
        f, window = self.f, self.f.accumulators
        if plus:
            for i, register in enumerate(window):
                f.emit("mov", register, plus[i])
        for i in range(self.n):
            f.load("rdx", rows, i)
            (self._row if i or plus else self._first_row)(window, factor)
            self._reduce_one_word(window)
        if plus:
            self._chain("+", window, plus.from_word(self.n))
        f.store(f.output(f.low).from_word(at), window)
