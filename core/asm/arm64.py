"""Writes functions for aarch64, with MUL and UMULH.

There is one carry flag, so a row adds the low halves of its products, and then the high ones. No
operand can be in memory, but there are twice x86-64's registers. So a word here only names a value,
a move costs nothing, and arm64_registers.py decides what is loaded and stored.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from arm64_registers import CALLEE_SAVED, COUNTER, ZERO, Allocator, Block, Value
from machine import CONSTANT, Cell, Constants, Function, LoopBody, Number, Word
from prime import Prime

# A product is begun this many words before its sum, so that an in-order core need not wait.
LOOKAHEAD = 2

# The note says that the file is fit for BTI, signed return addresses and a guarded control stack.
# The last two ask nothing of functions that leave x30 alone.
FEATURES_NOTE = """\
.section .note.gnu.property, "a", %note
.p2align 3
.long 4, 16, 5
.asciz "GNU"
.long 0xc0000000, 4, 7, 0"""


class Arm64Function(Function):
    DECLARED_AS = "Arm64Assembly"
    DECLARED_IN = "core/field/arm64/arm64.h"
    FILE_START = FEATURES_NOTE
    FILE_END = ""
    # Beyond these, the functions of one prime would not fit a small core's instruction cache.
    MAX_WIDTH = 12
    MAX_UNROLLED_STRIPS = 2

    multiplier, dropped = "multiplier", "dropped"

    def __init__(self, name: str, width: int, prime: Prime, constants: Constants) -> None:
        super().__init__(name, width, prime, constants)
        self.accumulators = self.scratch(width).words(width)
        self.a, self.b = Number("x1"), Number("x2")
        self._blocks = [Block()]
        self._contents: dict[Word, Value] = {}
        self._carry_is_clear = True

    def splits(self, words: int) -> bool:
        """Most cores multiply only every third cycle, which leaves time for Karatsuba's sums.

        For CSIDH's primes it stops where it would begin to add instructions.
        """
        return words >= (4 if self.prime.zero_words else 8)

    def output(self, unused: Word) -> Number:
        return Number("x0")

    def _read(self, word: Word) -> Value:
        if isinstance(word, Cell) and word not in self._contents:
            self._contents[word] = self._blocks[-1].value_in(self._address(word))
        return ZERO if word == 0 else self._contents[word]

    def _read_all(self, words: Sequence[Word]) -> list[Value]:
        return [self._read(word) for word in words]

    def _write_all(self, words: Sequence[Word], values: Sequence[Value]) -> None:
        self._contents.update(zip(words, values, strict=True))

    def _address(self, cell: Cell) -> Cell:
        if not cell.base.startswith(CONSTANT):
            return cell
        return replace(cell, base="x3", offset=self.constants.offset_of(cell.base) + cell.offset)

    def _compute(self, operation: str, *operands: Value, suffix: str = "") -> Value:
        return self._blocks[-1].compute(operation, operands, suffix)

    def _step(self, sign: str, first: Value, second: Value) -> Value:
        """One word of a sum, which goes on until `_carry_is_clear` is set again."""
        if self._carry_is_clear and second is ZERO:
            return first
        if self._carry_is_clear and first is ZERO and sign == "+":
            return second
        start, carry = {"+": ("adds", "adcs"), "-": ("subs", "sbcs")}[sign]
        operation, self._carry_is_clear = start if self._carry_is_clear else carry, False
        return self._compute(operation, first, second)

    def _add_halves(
        self, half: str, total: Sequence[Value], factor: Sequence[Value], multiplier: Value
    ) -> list[Value]:
        """Goes on with a sum, adding that half of each word's product to a word of `total`."""
        begun = [self._compute(half, word, multiplier) for word in factor[:LOOKAHEAD]]
        sums = []
        for j, word in enumerate(total):
            if j + LOOKAHEAD < len(factor):
                begun.append(self._compute(half, factor[j + LOOKAHEAD], multiplier))
            sums.append(self._step("+", word, begun[j]))
        return sums

    def _multiply_add(
        self, total: Sequence[Value], factor: Number, extra: Value = ZERO, cancels: bool = False
    ) -> list[Value]:
        """total + factor * multiplier + extra, where `total` is a word longer than the factor."""
        words, multiplier = (
            self._read_all(factor.words(len(total) - 1)),
            self._read(self.multiplier),
        )
        self._carry_is_clear = not cancels
        if cancels:
            # The lowest sum is zero, so it carries unless both its terms are.
            self._compute("subs", total[0], suffix=", 1")
        skipped = int(cancels)
        lows = self._add_halves("mul", total[skipped:-1], words[skipped:], multiplier)
        sums = [*[ZERO] * skipped, *lows, self._step("+", total[-1], ZERO)]
        self._carry_is_clear = True
        lowest = self._step("+", sums[0], extra)
        return [lowest, *self._add_halves("umulh", sums[1:], words, multiplier)]

    def move(self, target: Word, source: Word) -> None:
        self._contents[target] = self._read(source)

    def clear(self, words: Sequence[Word]) -> None:
        self.copy(words, [0] * len(words))

    def combine(
        self, targets: Sequence[Word], firsts: Sequence[Word], sign: str, seconds: Sequence[Word]
    ) -> None:
        self._carry_is_clear = True
        for target, first, second in zip(targets, firsts, seconds, strict=True):
            self._contents[target] = self._step(sign, self._read(first), self._read(second))

    def carry_into(self, words: Sequence[Word]) -> None:
        self._write_all(words, [self._step("+", value, ZERO) for value in self._read_all(words)])

    def select(self, target: Word, if_borrowed: Word, otherwise: Word) -> None:
        choices = self._read_all([if_borrowed, otherwise])
        self._contents[target] = self._compute("csel", *choices, suffix=", lo")

    def borrow_mask(self, target: Word) -> None:
        self._contents[target] = self._compute("csetm", suffix=", lo")

    def xor(self, target: Word, first: Word, second: Word) -> None:
        self._contents[target] = self._compute("eor", self._read(first), self._read(second))

    def add_modulus_if_borrowed(self, out: Number, difference: Sequence[Word]) -> None:
        mask = self._compute("csetm", suffix=", lo")
        self._carry_is_clear = True
        for i, word in enumerate(difference):
            addend = self._compute("and", self._read(self.modulus[i]), mask)
            self._contents[out[i]] = self._step("+", self._read(word), addend)

    def first_row(self, window: Sequence[Word], factor: Number) -> None:
        self.clear(window)
        self.row(window, factor)

    def row(self, window: Sequence[Word], factor: Number, extra: Word = 0) -> None:
        sums = self._multiply_add([*self._read_all(window), ZERO], factor, self._read(extra))
        self._write_all([self.dropped, *window], sums)

    def cancelling_row(self, window: Sequence[Word], factor: Number) -> None:
        sums = self._multiply_add([*self._read_all(window), ZERO], factor, cancels=True)
        self._write_all([self.dropped, *window], sums)

    def take_quotient(self, word: Word) -> None:
        quotient = self._read(word)
        if not self.prime.zero_words:
            factor = self.constants.number(self.prime.quotient_factor, 1)[0]
            quotient = self._compute("mul", quotient, self._read(factor))
        self._contents[self.multiplier] = quotient

    def quotient_shift(self) -> int:
        """An EXTR costs less than the two products of a word, where it saves one."""
        odd_part = (self.prime.value + 1) >> self.prime.zero_bits
        saves_a_word = odd_part.bit_length() <= 64 * (self.modulus_words - 1)
        return self.prime.zero_bits % 64 if saves_a_word else 0

    def take_shifted(self, word: Word, below: Word) -> None:
        shifted = self._read(word)
        if shift := self.quotient_shift():
            shifted = self._compute("extr", shifted, self._read(below), suffix=f", {64 - shift}")
        self._contents[self.multiplier] = shifted

    def reduce_one_word(self, window: Sequence[Word]) -> None:
        self.take_quotient(self.dropped)
        words = [self.dropped, *window][self.prime.zero_words :]
        cancels = not self.prime.zero_words
        self._write_all(
            words, self._multiply_add(self._read_all(words), self.modulus, ZERO, cancels)
        )

    def double_and_add_squares(self, wide: Number, a: Number) -> None:
        """EXTR doubles without the carry flag, so one pass does both."""
        count = 2 * self.prime.words
        cross = [ZERO, *self._read_all(wide.from_word(1).words(count - 2)), ZERO]
        self._carry_is_clear = True
        for k in range(count):
            word = self._read(a[k // 2])
            square = self._compute("umulh" if k % 2 else "mul", word, word)
            doubled = self._compute("extr", cross[k], cross[k - 1], suffix=", 63") if k else ZERO
            self._contents[wide[k]] = self._step("+", square, doubled)

    def loop(self, count: int, per_turn: int, counter: Word, body: LoopBody) -> None:
        """No value stays in a register from one turn to the next."""
        top = f".L{self.name}_rows{len(self._blocks)}"
        self._end_block(f"  mov {COUNTER}, {-count}", f"{top}:")
        for i in range(count, count + per_turn):
            body(lambda number, i=i: replace(number, indexed=True)[i])  # type: ignore[misc]
        self._end_block(f"  add {COUNTER}, {COUNTER}, {per_turn}", f"  cbnz {COUNTER}, {top}")

    def _end_block(self, *ending: str) -> None:
        cells = {word: value for word, value in self._contents.items() if isinstance(word, Cell)}
        self._blocks[-1].end({self._address(cell): value for cell, value in cells.items()}, ending)
        self._blocks.append(Block())
        self._contents = {}

    def text(self) -> str:
        has_loops = len(self._blocks) > 1
        self._contents = {
            word: value
            for word, value in self._contents.items()
            if isinstance(word, Cell) and word.base == "x0"
        }
        self._end_block()
        # Without loops, no word of `scratch` needs a place of its own.
        allocator = Allocator(8 * self._frame_words if has_loops else 0)
        body = [line for block in self._blocks for line in allocator.lines(block)]
        if any("x3" in block.bases() for block in self._blocks):
            body = [f"  adrp x3, {CONSTANT}0", f"  add x3, x3, :lo12:{CONSTANT}0", *body]
        frame = -(-allocator.frame_bytes // 16) * 16
        if frame:
            body = [f"  sub sp, sp, {frame}", f"  .cfi_adjust_cfa_offset {frame}", *body]
            body += [f"  add sp, sp, {frame}", f"  .cfi_adjust_cfa_offset {-frame}"]
        return self._symbol(["  bti c", *_with_saved_registers(allocator.used, body)])


def _with_saved_registers(used: set[str], body: list[str]) -> list[str]:
    pairs = [
        pair for pair in zip(CALLEE_SAVED[::2], CALLEE_SAVED[1::2], strict=True) if used & {*pair}
    ]
    size = 16 * len(pairs)
    for i, (first, second) in reversed(list(enumerate(pairs))):
        both = f"{first}, {second}"
        if i:
            save, restore = [f"  stp {both}, [sp, {16 * i}]"], [f"  ldp {both}, [sp, {16 * i}]"]
        else:
            save = [f"  stp {both}, [sp, {-size}]!", f"  .cfi_adjust_cfa_offset {size}"]
            restore = [f"  ldp {both}, [sp], {size}", f"  .cfi_adjust_cfa_offset {-size}"]
        save += [
            f"  .cfi_rel_offset {first}, {16 * i}",
            f"  .cfi_rel_offset {second}, {16 * i + 8}",
        ]
        body = [*save, *body, *restore, f"  .cfi_restore {first}", f"  .cfi_restore {second}"]
    return body
