"""What the generator needs to know of a prime."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Prime:
    value: int

    @property
    def words(self) -> int:
        """With at least one bit to spare, as in core/field/prime.h."""
        return self.value.bit_length() // 64 + 1

    @property
    def zero_bits(self) -> int:
        """How many bits at the bottom of p + 1 are zero."""
        return (self.value ^ (self.value + 1)).bit_length() - 1

    @property
    def zero_words(self) -> int:
        return self.zero_bits // 64

    @property
    def quotient_factor(self) -> int:
        """-1 / p mod 2^64. A word times this is the multiple of p that cancels the word."""
        return -pow(self.value, -1, 2**64) % 2**64
