"""Products and Montgomery reduction, row by row.

Where p = -1 mod 2^64, as for SIDH, each quotient word of a reduction is simply the lowest word
left, and adding q * p is dropping that word and adding q * (p + 1), whose low words are zero
(Faz-Hernandez, Lopez, Ochoa-Jimenez and Rodriguez-Henriquez, 2018, section 5).
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import itemgetter

from karatsuba import karatsuba
from machine import Cell, Function, LoopBody, Number, Word

# What `looped_product` asks for: two for its rows, and a counter.
LOOPED_WIDTH = 3


class Montgomery:
    def __init__(self, function: Function, compact: bool = False) -> None:
        """A compact function has so many rows that the machine may prefer to loop over them."""
        self.f, self.prime, self.n = function, function.prime, function.prime.words
        self._compact = compact

    def linear(self, first: Number, *terms: tuple[str, Number]) -> Number:
        """first +- term +- ..., on the stack. No step may borrow or overflow."""
        f = self.f
        total = f.spare(self.n)
        for i, word in enumerate(total):
            f.load(word, first, i)
        for sign, term in terms:
            f.chain(sign, total, term)
        result = f.scratch(self.n)
        f.store(result, total)
        return result

    def multiple_of_p(self, k: int) -> Number:
        return self.f.constants.number(k * self.prime.value, self.n)

    def _each_row(
        self, window: Sequence[Word], factor: Number, rows: Number, fresh: bool, finish: LoopBody
    ) -> None:
        """Adds each row of a product to the window, and finishes it. A fresh window is unset."""
        f, n = self.f, len(window)
        per_turn = f.rows_per_turn(n) if self._compact else n
        if per_turn == n:
            for i in range(n):
                f.load(f.multiplier, rows, i)
                (f.first_row if fresh and i == 0 else f.row)(window, factor)
                finish(itemgetter(i))
            return

        def row(at: Callable[[Number], Cell]) -> None:
            f.move(f.multiplier, at(rows))
            f.row(window, factor)
            finish(at)

        if fresh:
            f.clear(window)
        f.loop(n, per_turn, f.scratch(1)[0], row)

    def wide_product(self, factor: Number, rows: Number, n: int) -> Number:
        """Of n words each. Those of `factor` are operands; those of `rows` are only loaded."""
        f = self.f
        if f.splits(n):
            return karatsuba(f, factor, rows, n, self.wide_product)
        wide, window = f.scratch(2 * n), f.accumulators[:n]
        self._each_row(window, factor, rows, True, lambda at: f.move(at(wide), f.dropped))
        f.store(wide.from_word(n), window)
        return wide

    def wide_square(self, a: Number) -> Number:
        """Each cross product once; then one pass doubles them and adds the squares."""
        wide = self.f.scratch(2 * self.n)
        self.cross_products(wide, a, self.n)
        self.f.double_and_add_squares(wide, a)
        return wide

    def cross_products(self, wide: Number, a: Number, n: int) -> None:
        """Of the n words of `a`. The lowest and highest of the 2n words are left unwritten."""
        f, window = self.f, self.f.accumulators[: n - 1]
        for i in range(n - 1):
            f.move(f.multiplier, a[i])
            (f.row if i else f.first_row)(window, a.from_word(i + 1))
            f.store(wide.from_word(2 * i + 1), [f.dropped, window[0]])
            window = window[1:]

    def reduce(self, wide: Number, at: int = 0) -> None:
        """Output from word `at` = wide / R, where p + 1 has zero words. It overwrites `wide`.

        A whole block of low words is then its own quotient, so rows overlap. Moving some zero bits
        of p + 1 to the quotient takes one more row, and can make every row a word shorter.
        """
        f, n, z = self.f, self.n, self.prime.zero_words
        shift = f.quotient_shift()
        rows, length = n + bool(shift), f.modulus_words - bool(shift)
        modulus = f.constants.number((self.prime.value + 1) >> 64 * z + shift, length)
        window = f.accumulators[:length]
        f.clear(window)
        out = f.output(f.accumulators[length]).from_word(at)
        quotient = [0, *wide.words(n), 0]
        for i in range(rows):
            f.take_shifted(quotient[i + 1], quotient[i])
            f.row(window, modulus, extra=wide[z + i])
            f.move(wide[z + i] if z + i < n else out[z + i - n], f.dropped)
        f.chain("+", window, wide.from_word(z + rows))
        f.store(out.from_word(z + rows - n), window)

    def product(self, factor: Number, rows: Number, at: int, plus: Number | None = None) -> None:
        """Output from word `at` = (factor * rows + plus) / R.

        Unless the product is split, it is reduced row by row (Longa, 2022).
        """
        f, n, window = self.f, self.n, self.f.accumulators
        if f.splits(n) and self.prime.zero_words:
            wide = self.wide_product(factor, rows, n)
            if plus:
                f.chain("+", wide.words(2 * n), plus)
            self.reduce(wide, at)
            return
        if plus:
            f.copy(window, plus.words(n))
        self._each_row(window, factor, rows, not plus, lambda _: f.reduce_one_word(window))
        if plus:
            f.chain("+", window, plus.from_word(n))
        f.store(f.output(f.spare(1)[0]).from_word(at), window)

    def looped_product(self, factor: Number, rows: Number) -> None:
        """The same for a prime too long for the accumulators, with its window on the stack."""
        f, counter = self.f, self.f.accumulators[-1]
        window = f.scratch(self.n).words(self.n)

        def row(at: Callable[[Number], Cell]) -> None:
            f.move(f.multiplier, at(rows))
            f.row(window, factor)
            f.reduce_one_word(window)

        f.clear(window)
        f.loop(self.n, 1, counter, row)
        f.store(f.output(counter), window)
