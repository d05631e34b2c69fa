"""Writes x86-64 functions in Intel syntax: operands, stack frames and unwind information."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

CALLER_SAVED = ("rax", "rcx", "r8", "r9", "r10", "r11")
CALLEE_SAVED = ("rbx", "rbp", "r12", "r13", "r14", "r15")
ACCUMULATORS = (*CALLER_SAVED[2:], *CALLEE_SAVED, "rdi", "rsi")


@dataclass(frozen=True)
class Number:
    """Little-endian 64-bit words in memory."""

    base: str
    offset: int = 0
    # Where the registers have run out, `base` is a stack slot that holds the address.
    indirect: bool = False

    def __getitem__(self, word: int) -> str:
        if self.indirect:
            raise ValueError("an indirect number must be read with Function.load")
        return f"qword ptr [{self.base} + {self.offset + 8 * word}]"

    def from_word(self, word: int) -> Number:
        return Number(self.base, self.offset + 8 * word, self.indirect)

    def indexed(self, register: str) -> Number:
        """From the word that the register counts."""
        return Number(f"{self.base} + 8 * {register}", self.offset)


class Function:
    """A System V function `void name(out, a, b)`, whose prologue follows from its body.

    MULX needs rdx and the pair `low`, `high`. Then come `width` accumulators, and the
    arguments keep whatever registers remain.
    """

    low, high = CALLER_SAVED[:2]

    def __init__(self, name: str, width: int) -> None:
        if width > len(ACCUMULATORS):
            raise ValueError(f"{name} asks for {width} accumulators; there are {len(ACCUMULATORS)}")
        self.name = name
        self._body: list[str] = []
        self._frame_words = 0
        self.accumulators = ACCUMULATORS[:width]
        self._saved = [r for r in CALLEE_SAVED if r in self.accumulators]
        self._out = self.scratch(1)
        self.emit("mov", self._out[0], "rdi")
        self.emit("mov", "rdi", "rdx")
        self.a, self.b = Number("rsi"), Number("rdi")

    def emit(self, operation: str, *operands: str | int) -> None:
        self._body.append(f"  {operation} {', '.join(map(str, operands))}")

    def label(self, name: str) -> str:
        """Marks the next instruction, and returns the name to jump to."""
        label = f".L{self.name}_{name}"
        self._body.append(f"{label}:")
        return label

    def scratch(self, words: int) -> Number:
        self._frame_words += words
        return Number("rsp", 8 * (self._frame_words - words))

    def keep_readable(self, argument: Number) -> Number:
        """The argument, in a form that can still be read once the accumulators are in use."""
        if argument.base not in self.accumulators:
            return argument
        slot = self.scratch(1)
        self.emit("mov", slot[0], argument.base)
        return Number(slot[0], argument.offset, indirect=True)

    def addressable(self, argument: Number, words: int) -> Number:
        """As `keep_readable`, but its words can be memory operands."""
        if argument.base not in self.accumulators:
            return argument
        copy = self.scratch(words)
        for i in range(words):
            self.emit("mov", self.low, argument[i])
            self.emit("mov", copy[i], self.low)
        return copy

    def load(self, register: str, number: Number, word: int) -> None:
        if number.indirect:
            self.emit("mov", register, number.base)
            number = Number(register, number.offset)
        self.emit("mov", register, number[word])

    def store(self, target: Number, registers: Sequence[str]) -> None:
        for i, register in enumerate(registers):
            self.emit("mov", target[i], register)

    def output(self, register: str) -> Number:
        self.emit("mov", register, self._out[0])
        return Number(register)

    def text(self) -> str:
        frame = 8 * self._frame_words
        lines = [
            f'.section .text.{self.name}, "ax", @progbits',
            f".globl {self.name}",
            f".hidden {self.name}",
            f".type {self.name}, @function",
            ".p2align 6",
            f"{self.name}:",
            "  .cfi_startproc",
        ]
        for r in self._saved:
            lines += [f"  push {r}", "  .cfi_adjust_cfa_offset 8", f"  .cfi_rel_offset {r}, 0"]
        lines += [f"  sub rsp, {frame}", f"  .cfi_adjust_cfa_offset {frame}", *self._body]
        lines += [f"  add rsp, {frame}", f"  .cfi_adjust_cfa_offset {-frame}"]
        for r in reversed(self._saved):
            lines += [f"  pop {r}", "  .cfi_adjust_cfa_offset -8", f"  .cfi_restore {r}"]
        lines += ["  ret", "  .cfi_endproc", f".size {self.name}, . - {self.name}"]
        return "\n".join(lines)


class Constants:
    """The read-only numbers of one file."""

    def __init__(self) -> None:
        self._labels: dict[tuple[int, int], str] = {}

    def number(self, value: int, words: int) -> Number:
        label = self._labels.setdefault((value, words), f".Lconstant{len(self._labels)}")
        return Number(f"rip + {label}")

    def text(self) -> str:
        lines = [".section .rodata", ".p2align 6"]
        for (value, words), label in self._labels.items():
            quads = (hex(value >> 64 * i & (2**64 - 1)) for i in range(words))
            lines.append(f"{label}: .quad {', '.join(quads)}")
        return "\n".join(lines)
