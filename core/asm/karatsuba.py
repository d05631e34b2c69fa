"""One level of Karatsuba's product, in its subtractive form, whose factors gain no carry word."""

from collections.abc import Callable, Sequence

from machine import Function, Number, Word


def karatsuba(
    f: Function, a: Number, b: Number, n: int, multiply: Callable[[Number, Number, int], Number]
) -> Number:
    """The 2n words of a * b, from three shorter products.

    With L = a0 b0 and H = a1 b1, the middle term is L + H + (a0 - a1)(b1 - b0).
    """
    k = (n + 1) // 2
    (a0, a1), (b0, b1) = ((x.words(k), _padded(x.from_word(k).words(n - k), k)) for x in (a, b))
    low = multiply(a, b, k).words(2 * k)
    high = multiply(a.from_word(k), b.from_word(k), n - k).words(2 * (n - k))

    a_distance, a_sign = _distance(f, a0, a1)
    b_distance, b_sign = _distance(f, b1, b0)
    sign, unused = f.scratch(2).words(2)
    f.xor(sign, a_sign, b_sign)
    cross = multiply(a_distance, b_distance, k).words(2 * k)

    middle = f.scratch(2 * k + 1).words(2 * k + 1)
    f.combine(middle, _padded(low, 2 * k + 1), "+", _padded(high, 2 * k + 1))
    for word in cross:
        f.xor(word, word, sign)
    # A negative is the complement plus one, and doubling the mask carries that one in.
    f.combine([unused, *middle], [sign, *middle], "+", [sign, *cross, sign])

    wide, upper = f.scratch(2 * n), 2 * n - k
    f.store(wide, low[:k])
    f.combine(wide.from_word(k).words(upper), [*low[k:], *high], "+", _padded(middle, upper))
    return wide


def _padded(words: Sequence[Word], count: int) -> list[Word]:
    return [*words, *[0] * (count - len(words))]


def _distance(f: Function, x: Sequence[Word], y: Sequence[Word]) -> tuple[Number, Word]:
    """|x - y|, and a mask of whether x < y."""
    distance, sign = f.scratch(len(x)), f.scratch(1)[0]
    words = distance.words(len(x))
    f.combine(words, x, "-", y)
    f.borrow_mask(sign)
    for word in words:
        f.xor(word, word, sign)
    f.combine(words, words, "-", [sign] * len(words))
    return distance, sign
