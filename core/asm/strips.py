"""Arithmetic modulo a prime of no special shape whose words are a multiple of eight, as CSIDH's.

A product is cut into strips: eight words of one factor times all the other. A strip's running total
fits the registers however long the prime is, and its rows are those of montgomery.py, in a loop.

Such a prime leaves little or no headroom, so operands and results are below p. A wide number has
twice the words, and is below p * R.
"""

from __future__ import annotations

from collections.abc import Callable

from machine import Cell, Function, LoopBody, Number
from montgomery import Montgomery
from prime import Prime

STRIP = 8
# The strip's total, a loop's counter, and the address of the output.
WIDTH = STRIP + 2
# With more, the longest primes' loops would not fit the cache of decoded instructions.
ROWS_PER_TURN = 4


def suits(prime: Prime) -> bool:
    return prime.words % STRIP == 0 and not prime.zero_words


class Strips(Montgomery):
    def __init__(self, function: Function) -> None:
        super().__init__(function)
        self.window = function.accumulators[:STRIP]
        self.counter = function.accumulators[STRIP]
        self.out = function.output(function.accumulators[STRIP + 1])
        self.unrolled = self.n <= STRIP * function.MAX_UNROLLED_STRIPS

    def add(self) -> None:
        if self.n == STRIP:
            self._load_window(self.f.a)
            self.f.chain("+", self.window, self.f.b)
            self._reduce_window_once(self.out)
            return
        self._combine(self.out, self.f.a, "+", self.f.b)
        self._reduce_once(self.out)

    def subtract(self) -> None:
        f = self.f
        if self.n == STRIP:
            self._load_window(f.a)
            f.chain("-", self.window, f.b)
            f.add_modulus_if_borrowed(self.out, self.window)
            return
        self._combine(self.out, f.a, "-", f.b)
        f.add_modulus_if_borrowed(self.out, self.out.words(self.n))

    def multiply(self) -> None:
        wide = self.f.scratch(2 * self.n)
        self._multiply_into(wide, fresh=True)
        self._reduce_wide(wide)

    def square(self) -> None:
        """Each cross product once: those within a strip, then those between strips."""
        f, a, n = self.f, self.f.a, self.n
        wide = f.scratch(2 * n)
        for start in range(0, n, STRIP):
            self.cross_products(wide.from_word(2 * start), a.from_word(start), STRIP)
        if n > STRIP:
            f.clear(self.window)
            for start in range(0, 2 * n, 2 * STRIP):
                f.move(wide[start], self.window[0])
                f.move(wide[start + 2 * STRIP - 1], self.window[0])
        for start in range(0, n - STRIP, STRIP):
            above = start + STRIP
            f.clear(self.window)
            self._rows(
                wide.from_word(start + above), a.from_word(start), a.from_word(above), n - above
            )
            self._add_window(wide, start + n)
        f.double_and_add_squares(wide, a)
        self._reduce_wide(wide)

    def multiply_wide(self) -> None:
        self._multiply_into(self.out, fresh=True)

    def accumulate_wide(self) -> None:
        """Adds a product to the output, and takes p * R off if the sum has reached it."""
        self._multiply_into(self.out, fresh=False)
        self._reduce_once(self.out.from_word(self.n))

    def reduce_wide(self) -> None:
        """It may overwrite its operand."""
        self._reduce_wide(self.f.a)

    def _multiply_into(self, wide: Number, fresh: bool) -> None:
        f, n = self.f, self.n
        if self.unrolled and f.splits(n):
            product = self.wide_product(f.a, f.b, n)
            if fresh:
                f.store(wide, product.words(2 * n))
            else:
                f.chain("+", wide.words(2 * n), product)
            return
        for start in range(0, n, STRIP):
            f.clear(self.window)
            total, strip = wide.from_word(start), f.a.from_word(start)
            self._rows(total, strip, f.b, n, fresh=fresh and start == 0)
            if fresh:
                f.store(total.from_word(n), self.window)
            else:
                self._add_window(wide, start + n)

    def _reduce_wide(self, wide: Number) -> None:
        """Output = wide / R. Eight quotient words are found, and then serve as a strip."""
        f, n = self.f, self.n
        quotients = f.scratch(STRIP)
        modulus = f.modulus if self.unrolled else f.indexable(f.modulus)

        def clear_lowest_word(at: Callable[[Number], Cell]) -> None:
            f.take_quotient(self.window[0])
            if n > STRIP:
                f.move(at(quotients), f.multiplier)
            f.cancelling_row(self.window, modulus)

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
            f.chain("+", self.window, wide.from_word(n))
            self._reduce_window_once(self.out)

    def _rows(
        self, total: Number, strip: Number, rows: Number, count: int, fresh: bool = False
    ) -> None:
        """(total, window) = total + window + strip * rows, where a fresh total counts as zero."""
        f = self.f

        def row(at: Callable[[Number], Cell]) -> None:
            f.move(f.multiplier, at(rows))
            f.row(self.window, strip, extra=0 if fresh else at(total))
            f.move(at(total), f.dropped)

        self._repeat(count, row)

    def _repeat(self, count: int, body: LoopBody) -> None:
        if not self.unrolled:
            self.f.loop(count, ROWS_PER_TURN, self.counter, body)
            return
        for i in range(count):
            body(lambda number, i=i: number[i])  # type: ignore[misc]

    def _load_window(self, number: Number) -> None:
        self.f.copy(self.window, number.words(STRIP))

    def _add_window(self, wide: Number, at: int) -> None:
        """Adds the window to `wide` at that word, and carries to the top."""
        f, above = self.f, wide.from_word(at + STRIP).words(2 * self.n - at - STRIP)
        f.chain("+", self.window, wide.from_word(at))
        f.store(wide.from_word(at), self.window)
        f.carry_into(above)

    def _combine(self, out: Number, a: Number, sign: str, b: Number) -> None:
        self.f.combine(out.words(self.n), a.words(self.n), sign, b.words(self.n))

    def _reduce_once(self, number: Number, out: Number | None = None) -> None:
        """out = number mod p, for a number below 2p. By default it is reduced in place."""
        f, out = self.f, out or number
        if self.n == STRIP:
            self._load_window(number)
            self._reduce_window_once(out)
            return
        difference = f.scratch(self.n)
        self._combine(difference, number, "-", f.modulus)
        for i in range(self.n):
            f.select(out[i], number[i], difference[i])

    def _reduce_window_once(self, out: Number) -> None:
        f = self.f
        f.store(out, self.window)
        f.chain("-", self.window, f.modulus)
        for i, word in enumerate(self.window):
            f.select(word, out[i], word)
        f.store(out, self.window)
