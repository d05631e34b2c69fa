"""Writes functions for x86-64 with BMI2 and ADX, in Intel syntax.

The two sums of a row ride the overflow flag (ADOX) and the carry flag (ADCX), and so run at once.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from machine import CONSTANT, Cell, Constants, Function, LoopBody, Number, Word
from prime import Prime

CALLER_SAVED = ("rax", "rcx", "r8", "r9", "r10", "r11")
CALLEE_SAVED = ("rbx", "rbp", "r12", "r13", "r14", "r15")
ACCUMULATORS = (*CALLER_SAVED[2:], *CALLEE_SAVED, "rdi", "rsi")


class AdxFunction(Function):
    """MULX needs rdx and the pair `low`, `high`.

    Then come the accumulators, and the arguments keep whatever registers remain.
    """

    DECLARED_AS = "AdxAssembly"
    DECLARED_IN = "core/field/adx/adx.h"
    FILE_START = "#if defined(__x86_64__)\n.intel_syntax noprefix"
    FILE_END = "#endif"
    MAX_WIDTH = len(ACCUMULATORS)
    MAX_UNROLLED_STRIPS = 1

    low, high = CALLER_SAVED[:2]
    multiplier, dropped = "rdx", high

    def __init__(self, name: str, width: int, prime: Prime, constants: Constants) -> None:
        super().__init__(name, width, prime, constants)
        self.zero = constants.number(0, 1)[0]
        self._body: list[str] = []
        self._loops = 0
        self._counter: Word = ""
        self.accumulators = ACCUMULATORS[:width]
        self._saved = [r for r in CALLEE_SAVED if r in self.accumulators]
        self._out = self.scratch(1)
        self.emit("mov", self._out[0], "rdi")
        self.emit("mov", "rdi", "rdx")
        self.a, self.b = Number("rsi"), Number("rdi")

    def emit(self, operation: str, *operands: Word) -> None:
        self._body.append(f"  {operation} {', '.join(map(self._operand, operands))}")

    def _operand(self, word: Word) -> str:
        if not isinstance(word, Cell):
            return str(word)
        base = "rsp" if word.base == "sp" else word.base
        if base.startswith(CONSTANT):
            base = f"rip + {base}"
        index = f" + 8 * {self._counter}" if word.indexed else ""
        return f"qword ptr [{base}{index} + {word.offset}]"

    def rows_per_turn(self, words: int) -> int:
        """Unrolled, the widest product and square in Fp2 outgrow the cache of decoded instructions.

        On a Zen 3, loops save 4% at 12 words, and nothing at 10 or fewer.
        """
        return 2 if words == self.MAX_WIDTH else words

    def keep_readable(self, argument: Number) -> Number:
        if argument.base not in self.accumulators:
            return argument
        slot = self.scratch(1)[0]
        self.emit("mov", slot, argument.base)
        return replace(argument, address=slot)

    def addressable(self, argument: Number, words: int) -> Number:
        if argument.base not in self.accumulators:
            return argument
        copy = self.scratch(words)
        self.store(copy, argument.words(words))
        return copy

    def indexable(self, constant: Number) -> Number:
        """An address that is relative to the instruction cannot have an index."""
        self.emit("lea", self.b.base, f"[rip + {constant.base}]")
        return Number(self.b.base, constant.offset)

    def load(self, target: Word, number: Number, word: int) -> None:
        if number.address:
            self.emit("mov", target, number.address)
            number = Number(str(target), number.offset)
        self.emit("mov", target, number[word])

    def spare(self, count: int) -> Sequence[Word]:
        # The arguments' registers are among the accumulators of the widest prime.
        registers = [self.low, self.high, *self.accumulators]
        return [r for r in registers if r not in ("rsi", "rdi")][:count]

    def output(self, unused: Word) -> Number:
        self.emit("mov", unused, self._out[0])
        return Number(str(unused))

    def move(self, target: Word, source: Word) -> None:
        if isinstance(target, Cell) and isinstance(source, Cell):
            self.emit("mov", self.low, source)
            source = self.low
        self.emit("mov", target, source)

    def clear(self, words: Sequence[Word]) -> None:
        for word in words:
            if isinstance(word, Cell):
                self.emit("mov", word, 0)
            else:
                self.emit("xor", word, word)

    def _apply(self, operation: str, target: Word, first: Word, second: Word) -> None:
        if target == first and not isinstance(target, Cell):
            self.emit(operation, target, second)
            return
        self.emit("mov", self.low, first)
        self.emit(operation, self.low, second)
        self.emit("mov", target, self.low)

    def combine(
        self, targets: Sequence[Word], firsts: Sequence[Word], sign: str, seconds: Sequence[Word]
    ) -> None:
        start, carry = {"+": ("add", "adc"), "-": ("sub", "sbb")}[sign]
        for i, words in enumerate(zip(targets, firsts, seconds, strict=True)):
            self._apply(carry if i else start, *words)

    def carry_into(self, words: Sequence[Word]) -> None:
        for word in words:
            self._apply("adc", word, word, 0)

    def select(self, target: Word, if_borrowed: Word, otherwise: Word) -> None:
        if target == otherwise:
            self._apply("cmovc", target, otherwise, if_borrowed)
        else:
            self._apply("cmovnc", target, if_borrowed, otherwise)

    def borrow_mask(self, target: Word) -> None:
        self.emit("sbb", self.low, self.low)
        self.emit("mov", target, self.low)

    def xor(self, target: Word, first: Word, second: Word) -> None:
        self._apply("xor", target, first, second)

    def add_modulus_if_borrowed(self, out: Number, difference: Sequence[Word]) -> None:
        """MULX forms p times the borrow without disturbing the carries."""
        self.emit("mov", "edx", 0)
        self.emit("adc", "edx", 0)
        for i, word in enumerate(difference):
            self.emit("mulx", self.high, self.low, self.modulus[i])
            self.emit("adc", self.low, word)
            self.emit("mov", out[i], self.low)

    def first_row(self, window: Sequence[Word], factor: Number) -> None:
        self.emit("mulx", window[0], self.high, factor[0])
        for j in range(1, len(window)):
            self.emit("mulx", window[j], self.low, factor[j])
            self.emit("adc" if j > 1 else "add", window[j - 1], self.low)
        if len(window) > 1:
            self.emit("adc", window[-1], 0)

    def row(self, window: Sequence[Word], factor: Number, extra: Word = 0) -> None:
        self.emit("xor", "eax", "eax")
        if isinstance(window[0], Cell):
            if extra:
                raise ValueError("a row in memory takes no extra word")
            self._row_in_memory([self.high, *window], [*window, self.zero], factor)
            return
        self.emit("mov", self.high, window[0])
        if extra:
            self.emit("adox", self.high, extra)
        for j, (below, register) in enumerate(pairwise([self.high, *window])):
            if j:
                self.emit("adox", below, register)
            self.emit("mulx", register, self.low, factor[j])
            self.emit("adcx", below, self.low)
        self.emit("adox", window[-1], self.zero)
        self.emit("adc", window[-1], 0)

    def _row_in_memory(
        self, targets: Sequence[Word], sources: Sequence[Word], factor: Number
    ) -> None:
        """targets = sources + factor * rdx, from clear flags. It takes two accumulators."""
        highs, top = self.accumulators[:2], len(targets) - 1
        for j in range(top):
            self.emit("mulx", highs[j % 2], self.low, factor[j])
            self.emit("adox", self.low, sources[j])
            if j:
                self.emit("adcx", self.low, highs[(j - 1) % 2])
            self.emit("mov", targets[j], self.low)
        last = highs[(top - 1) % 2]
        self.emit("adox", last, sources[top])
        self.emit("adc", last, 0)
        self.emit("mov", targets[top], last)

    def take_quotient(self, word: Word) -> None:
        self.emit("mov", "rdx", word)
        if not self.prime.zero_words:
            self.emit("imul", "rdx", self.constants.number(self.prime.quotient_factor, 1)[0])

    def reduce_one_word(self, window: Sequence[Word]) -> None:
        zeros = self.prime.zero_words
        self.take_quotient(self.high)
        self.emit("xor", "eax", "eax")
        if isinstance(window[0], Cell):
            words = [self.high, *window][zeros:]
            self._row_in_memory(words, words, self.modulus)
            return
        for j in range(self.modulus_words):
            self.emit("mulx", self.high, self.low, self.modulus[j])
            if zeros + j:
                self.emit("adox", window[zeros + j - 1], self.low)
            else:
                # This word cancels the one that was dropped, with a carry unless both are zero.
                self.emit("adox", self.low, self.constants.number(2**64 - 1, 1)[0])
            self.emit("adcx", window[zeros + j], self.high)
        self.emit("adox", window[-1], self.zero)

    def double_and_add_squares(self, wide: Number, a: Number) -> None:
        word, count = self.accumulators[0], 2 * self.prime.words
        self.emit("xor", "eax", "eax")
        for k in range(count):
            if k % 2 == 0:
                self.emit("mov", "rdx", a[k // 2])
                self.emit("mulx", self.high, self.low, "rdx")
            self.emit("mov", word, wide[k] if 0 < k < count - 1 else 0)
            self.emit("adcx", word, word)
            self.emit("adox", word, self.high if k % 2 else self.low)
            self.emit("mov", wide[k], word)

    def loop(self, count: int, per_turn: int, counter: Word, body: LoopBody) -> None:
        self._loops += 1
        self._counter = self.multiplier if isinstance(counter, Cell) else counter

        def word_of(number: Number, word: int) -> Cell:
            if isinstance(counter, Cell):
                self.emit("mov", self._counter, counter)
            if number.address:
                self.emit("mov", self.low, number.address)
                number = Number(self.low, number.offset)
            return replace(number, indexed=True)[word]

        top = f".L{self.name}_rows{self._loops}"
        self.emit("mov", counter, -count)
        self._body.append(f"{top}:")
        for i in range(count, count + per_turn):
            body(partial(word_of, word=i))
        self.emit("add", counter, per_turn)
        self.emit("jnz", top)

    def text(self) -> str:
        frame = 8 * self._frame_words
        lines = []
        for r in self._saved:
            lines += [f"  push {r}", "  .cfi_adjust_cfa_offset 8", f"  .cfi_rel_offset {r}, 0"]
        lines += [f"  sub rsp, {frame}", f"  .cfi_adjust_cfa_offset {frame}", *self._body]
        lines += [f"  add rsp, {frame}", f"  .cfi_adjust_cfa_offset {-frame}"]
        for r in reversed(self._saved):
            lines += [f"  pop {r}", "  .cfi_adjust_cfa_offset -8", f"  .cfi_restore {r}"]
        return self._symbol(lines)
