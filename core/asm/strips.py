"""Arithmetic modulo a prime of no special shape whose words are a multiple of eight, as CSIDH's.

A product is cut into strips: eight words of one factor times all the other. A strip's running total
fits the registers however long the prime is, and its rows are those of montgomery.py, in a loop.

Such a prime leaves little or no headroom, so operands and results are below p. A wide number has
twice the words, and is below p * R.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from assembler import Constants, Function, Number
from montgomery import Montgomery
from prime import Prime

STRIP = 8
# The strip's total, a loop's counter, and the address of the output.
ACCUMULATORS = STRIP + 2
# With more, the longest primes' loops would not fit the cache of decoded instructions.
ROWS_PER_TURN = 4


def suits(prime: Prime) -> bool:
    return prime.words % STRIP == 0 and not prime.zero_words


class Strips(Montgomery):
    def __init__(self, function: Function, prime: Prime, constants: Constants) -> None:
        super().__init__(function, prime, constants)
        self.window = function.accumulators[:STRIP]
        self.counter = function.accumulators[STRIP]
        self.out = function.output(function.accumulators[STRIP + 1])
        self._loops = 0

    def add(self) -> None:
        if self.n == STRIP:
            self._load_window(self.f.a)
            self._chain("+", self.window, self.f.b)
            self._reduce_window_once(self.out)
            return
        self._combine(self.out, self.f.a, "+", self.f.b)
        self._reduce_once(self.out)

    def subtract(self) -> None:
        """Adds p times the borrow. MULX forms that without disturbing the carries."""
        f = self.f
        in_window = self.n == STRIP
        if in_window:
            self._load_window(f.a)
            self._chain("-", self.window, f.b)
        else:
            self._combine(self.out, f.a, "-", f.b)
        f.emit("mov", "edx", 0)
        f.emit("adc", "edx", 0)
        for i in range(self.n):
            f.emit("mulx", f.high, f.low, self.modulus[i])
            f.emit("adc", f.low, self.window[i] if in_window else self.out[i])
            f.emit("mov", self.out[i], f.low)

    def multiply(self) -> None:
        wide = self.f.scratch(2 * self.n)
        self._multiply_into(wide, fresh=True)
        self._reduce_wide(wide)

    def square(self) -> None:
        """Each cross product once: those within a strip, then those between strips."""
        a, n = self.f.a, self.n
        wide = self.f.scratch(2 * n)
        for start in range(0, n, STRIP):
            self.cross_products(wide.from_word(2 * start), a.from_word(start), STRIP)
        if n > STRIP:
            self._clear(self.window)
            for start in range(0, 2 * n, 2 * STRIP):
                self.f.store(wide.from_word(start), self.window[:1])
                self.f.store(wide.from_word(start + 2 * STRIP - 1), self.window[:1])
        for start in range(0, n - STRIP, STRIP):
            above = start + STRIP
            self._clear(self.window)
            self._rows(
                wide.from_word(start + above), a.from_word(start), a.from_word(above), n - above
            )
            self._add_window(wide, start + n)
        self.double_and_add_squares(wide, a)
        self._reduce_wide(wide)

    def multiply_wide(self) -> None:
        self._multiply_into(self.out, fresh=True)

    def accumulate_wide(self) -> None:
        """Adds a product to the output, and takes p * R off if the sum has reached it."""
        self._multiply_into(self.out, fresh=False)
        self._reduce_once(self.out.from_word(self.n))

    def reduce_wide(self) -> None:
        """It overwrites its operand."""
        self._reduce_wide(self.f.a)

    def _multiply_into(self, wide: Number, fresh: bool) -> None:
        for start in range(0, self.n, STRIP):
            self._clear(self.window)
            total, strip = wide.from_word(start), self.f.a.from_word(start)
            self._rows(total, strip, self.f.b, self.n, fresh=fresh and start == 0)
            if fresh:
                self.f.store(total.from_word(self.n), self.window)
            else:
                self._add_window(wide, start + self.n)

    def _reduce_wide(self, wide: Number) -> None:
        """Output = wide / R. Eight quotient words are found, and then serve as a strip."""
        f, n = self.f, self.n
        factor = self.constants.number(self.prime.quotient_factor, 1)[0]
        quotients, modulus = f.scratch(STRIP), self.modulus
        if n > STRIP:
            # A loop cannot index an address that is relative to the instruction.
            f.emit("lea", f.b.base, f"[{modulus.base}]")
            modulus = Number(f.b.base)

        def clear_lowest_word(at: Callable[[Number], str]) -> None:
            f.emit("mov", "rdx", self.window[0])
            f.emit("imul", "rdx", factor)
            if n > STRIP:
                f.emit("mov", at(quotients), "rdx")
            self._row(self.window, modulus)

        for start in range(0, n, STRIP):
            self._load_window(wide.from_word(start))
            self._repeat(STRIP, clear_lowest_word)
            if n > STRIP:
                self._rows(
                    wide.from_word(start + STRIP), quotients, modulus.from_word(STRIP), n - STRIP
                )
                self._add_window(wide, start + n)
        if n > STRIP:
            self._reduce_once(wide.from_word(n), self.out)
        else:
            self._chain("+", self.window, wide.from_word(n))
            self._reduce_window_once(self.out)

    def _rows(
        self, total: Number, strip: Number, rows: Number, count: int, fresh: bool = False
    ) -> None:
        """(total, window) = total + window + strip * rows, where a fresh total counts as zero."""

        def row(at: Callable[[Number], str]) -> None:
            self.f.emit("mov", "rdx", at(rows))
            self._row(self.window, strip, extra="" if fresh else at(total))
            self.f.emit("mov", at(total), self.f.high)

        self._repeat(count, row)

    def _repeat(self, count: int, body: Callable[[Callable[[Number], str]], None]) -> None:
        """Runs `body` for each word, with a function that gives that word of a number."""
        f = self.f
        if self.n == STRIP:
            for i in range(count):
                body(lambda number, i=i: number[i])  # type: ignore[misc]
            return
        self._loops += 1
        f.emit("mov", self.counter, -count)
        top = f.label(f"rows{self._loops}")
        for i in range(count, count + ROWS_PER_TURN):
            body(lambda number, i=i: number.indexed(self.counter)[i])  # type: ignore[misc]
        f.emit("add", self.counter, ROWS_PER_TURN)
        f.emit("jnz", top)

    def _load_window(self, number: Number) -> None:
        for i, register in enumerate(self.window):
            self.f.emit("mov", register, number[i])

    def _clear(self, registers: Sequence[str]) -> None:
        for register in registers:
            self.f.emit("xor", register, register)

    def _add_window(self, wide: Number, at: int) -> None:
        f = self.f
        self._chain("+", self.window, wide.from_word(at))
        f.store(wide.from_word(at), self.window)
        for i in range(at + STRIP, 2 * self.n):
            f.emit("mov", f.low, wide[i])
            f.emit("adc", f.low, 0)
            f.emit("mov", wide[i], f.low)

    def _combine(self, out: Number, a: Number, sign: str, b: Number) -> None:
        """out = a +- b, with the carry left in its flag."""
        f = self.f
        start, carry = {"+": ("add", "adc"), "-": ("sub", "sbb")}[sign]
        for i in range(self.n):
            f.emit("mov", f.low, a[i])
            f.emit(carry if i else start, f.low, b[i])
            f.emit("mov", out[i], f.low)

    def _reduce_once(self, number: Number, out: Number | None = None) -> None:
        """out = number mod p, for a number below 2p. By default it is reduced in place."""
        f, out = self.f, out or number
        if self.n == STRIP:
            self._load_window(number)
            self._reduce_window_once(out)
            return
        difference = f.scratch(self.n)
        self._combine(difference, number, "-", self.modulus)
        for i in range(self.n):
            f.emit("mov", f.low, number[i])
            f.emit("cmovnc", f.low, difference[i])
            f.emit("mov", out[i], f.low)

    def _reduce_window_once(self, out: Number) -> None:
        self.f.store(out, self.window)
        self._chain("-", self.window, self.modulus)
        for i, register in enumerate(self.window):
            self.f.emit("cmovc", register, out[i])
        self.f.store(out, self.window)
