"""What the algorithms ask of a processor. adx.py and arm64.py answer with instructions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from prime import Prime

# The labels of constants begin so.
CONSTANT = ".Lconstant"


@dataclass(frozen=True, order=True)
class Cell:
    """A word in memory. An indexed one moves with the counter of the loop that it is in."""

    base: str
    indexed: bool
    offset: int


# A string names a register, and a number is itself.
Word = Cell | str | int


@dataclass(frozen=True)
class Number:
    """Little-endian 64-bit words in memory."""

    base: str
    offset: int = 0
    indexed: bool = False
    # Where the registers have run out, this stack slot holds the address.
    address: Cell | None = None

    def __getitem__(self, word: int) -> Cell:
        if self.address:
            raise ValueError("a number without a register must be read with Function.load")
        return Cell(self.base, self.indexed, self.offset + 8 * word)

    def from_word(self, word: int) -> Number:
        return replace(self, offset=self.offset + 8 * word)

    def words(self, count: int) -> list[Word]:
        return [self[i] for i in range(count)]


# It is given a function that returns the turn's word of a number.
LoopBody = Callable[[Callable[[Number], Cell]], None]


class Constants:
    """The read-only numbers of one file."""

    def __init__(self) -> None:
        self._labels: dict[tuple[int, int], str] = {}

    def number(self, value: int, words: int) -> Number:
        return Number(self._labels.setdefault((value, words), f"{CONSTANT}{len(self._labels)}"))

    def offset_of(self, label: str) -> int:
        """In bytes from the first constant."""
        before = list(self._labels)[: int(label.removeprefix(CONSTANT))]
        return 8 * sum(words for _, words in before)

    def text(self) -> str:
        lines = [".section .rodata", ".p2align 6"]
        for (value, words), label in self._labels.items():
            quads = (hex(value >> 64 * i & (2**64 - 1)) for i in range(words))
            lines.append(f"{label}: .quad {', '.join(quads)}")
        return "\n".join(lines)


class Function(ABC):
    """A C function `void name(out, a, b)` modulo one prime, whose prologue follows from its body.

    Its running totals, the windows, are `width` accumulators. A row multiplies a number by the word
    in `multiplier`, adds that to a window, and moves the window down, so that its lowest word is
    left in `dropped`. Only the carry of `combine` lasts, and only over moves.
    """

    # The template in C++ that declares the functions, and its header.
    DECLARED_AS: ClassVar[str]
    DECLARED_IN: ClassVar[str]
    # What stands before and after a file's functions.
    FILE_START: ClassVar[str]
    FILE_END: ClassVar[str]
    # Longer primes and strips than these are computed in loops.
    MAX_WIDTH: ClassVar[int]
    MAX_UNROLLED_STRIPS: ClassVar[int]

    multiplier: ClassVar[str]
    dropped: ClassVar[str]
    accumulators: Sequence[Word]
    a: Number
    b: Number

    def __init__(self, name: str, width: int, prime: Prime, constants: Constants) -> None:
        if width > self.MAX_WIDTH:
            raise ValueError(f"{name} asks for {width} accumulators; there are {self.MAX_WIDTH}")
        self.name, self.prime, self.constants = name, prime, constants
        # What a reduction multiplies by: p + 1 without its zero words, or else p.
        modulus = (prime.value + 1) >> 64 * prime.zero_words if prime.zero_words else prime.value
        self.modulus_words = prime.words - prime.zero_words
        self.modulus = constants.number(modulus, self.modulus_words)
        self._frame_words = 0

    def scratch(self, words: int) -> Number:
        self._frame_words += words
        return Number("sp", 8 * (self._frame_words - words))

    def copy(self, targets: Sequence[Word], sources: Sequence[Word]) -> None:
        for target, source in zip(targets, sources, strict=True):
            self.move(target, source)

    def store(self, target: Number, words: Sequence[Word]) -> None:
        self.copy(target.words(len(words)), words)

    def chain(self, sign: str, window: Sequence[Word], term: Number) -> None:
        """window = window +- term."""
        self.combine(window, window, sign, term.words(len(window)))

    def splits(self, words: int) -> bool:
        """Whether a product of two numbers of this length is sooner done by karatsuba.py."""
        return False

    def rows_per_turn(self, words: int) -> int:
        """How many of a product's rows, which have this length, to unroll. It divides `words`."""
        return words

    def keep_readable(self, argument: Number) -> Number:
        """The argument, in a form that `load` can still read once the accumulators are in use."""
        return argument

    def addressable(self, argument: Number, words: int) -> Number:
        """As `keep_readable`, but its words can be operands."""
        return argument

    def indexable(self, constant: Number) -> Number:
        """The constant, in a form that a loop can go over. `b` can no longer be read."""
        return constant

    def load(self, target: Word, number: Number, word: int) -> None:
        self.move(target, number[word])

    def spare(self, count: int) -> Sequence[Word]:
        """Words for a sum, which leave the arguments readable. No window may be in use."""
        return self.accumulators[:count]

    @abstractmethod
    def output(self, unused: Word) -> Number:
        """The function's result. Its address may take the place of that word."""

    @abstractmethod
    def move(self, target: Word, source: Word) -> None: ...

    @abstractmethod
    def clear(self, words: Sequence[Word]) -> None: ...

    @abstractmethod
    def combine(
        self, targets: Sequence[Word], firsts: Sequence[Word], sign: str, seconds: Sequence[Word]
    ) -> None:
        """targets = firsts +- seconds, leaving the carry or borrow."""

    @abstractmethod
    def carry_into(self, words: Sequence[Word]) -> None:
        """Adds the carry of the last addition."""

    @abstractmethod
    def select(self, target: Word, if_borrowed: Word, otherwise: Word) -> None:
        """By the borrow of the last subtraction, which it keeps."""

    @abstractmethod
    def borrow_mask(self, target: Word) -> None:
        """All ones if the last subtraction borrowed, and otherwise zero."""

    @abstractmethod
    def xor(self, target: Word, first: Word, second: Word) -> None: ...

    @abstractmethod
    def add_modulus_if_borrowed(self, out: Number, difference: Sequence[Word]) -> None: ...

    @abstractmethod
    def first_row(self, window: Sequence[Word], factor: Number) -> None:
        """(dropped, window) = factor * multiplier."""

    @abstractmethod
    def row(self, window: Sequence[Word], factor: Number, extra: Word = 0) -> None:
        """(dropped, window) = window + factor * multiplier + extra."""

    def cancelling_row(self, window: Sequence[Word], factor: Number) -> None:
        """A row whose dropped word is known to be zero."""
        self.row(window, factor)

    @abstractmethod
    def take_quotient(self, word: Word) -> None:
        """multiplier = the q for which word + q * p is a multiple of 2^64."""

    def quotient_shift(self) -> int:
        """How many bits of p + 1, above its zero words, a reduction moves to the quotient."""
        return 0

    def take_shifted(self, word: Word, below: Word) -> None:
        """multiplier = that word of a number, once it is shifted up by `quotient_shift`."""
        self.move(self.multiplier, word)

    @abstractmethod
    def reduce_one_word(self, window: Sequence[Word]) -> None:
        """window = ((dropped, window) + q * p) / 2^64, for the q that makes this exact."""

    @abstractmethod
    def double_and_add_squares(self, wide: Number, a: Number) -> None:
        """wide = 2 * wide + the squares of a's words. Its lowest and highest word count as zero."""

    @abstractmethod
    def loop(self, count: int, per_turn: int, counter: Word, body: LoopBody) -> None:
        """Runs `body` for `count` words in order. It may take an accumulator as its counter.

        If `rows_per_turn` asked for the loop, the counter is a cell, and naming a turn's word may
        overwrite the multiplier.
        """

    @abstractmethod
    def text(self) -> str: ...

    def _symbol(self, body: Sequence[str]) -> str:
        return "\n".join(
            [
                f'.section .text.{self.name}, "ax", @progbits',
                f".globl {self.name}",
                f".hidden {self.name}",
                f".type {self.name}, @function",
                ".p2align 6",
                f"{self.name}:",
                "  .cfi_startproc",
                *body,
                "  ret",
                "  .cfi_endproc",
                f".size {self.name}, . - {self.name}",
            ]
        )
