"""Reads a ciphertext from a cell's text, and writes another in the same spelling."""

import functools
import re
from collections.abc import Iterable
from typing import NamedTuple

# With the standard library, base64 would take a twentieth of the time of a row of X-Wing.
import pybase64

# Databases write these for NULL.
_NULLS = ("", "\\N", "NULL")
# PostgreSQL's text format doubles the backslash, and writes a line break as two characters.
_HEX = re.compile(r"(\\\\?x|0x|)([0-9a-fA-F]*)")
_LINE_BREAK = re.compile(r"\r\n|\n|\r|\\n")
# This is an X25519 message without content. Base64 of this length consists of hex digits with a
# chance below 2^-98, so a cell that does is hex.
_SHORTEST_CIPHERTEXT = 48


class Hex(NamedTuple):
    prefix: str
    is_upper: bool

    def write(self, data: bytes) -> str:
        return self.prefix + (data.hex().upper() if self.is_upper else data.hex())


class Base64(NamedTuple):
    is_url_safe: bool = False
    is_padded: bool = True
    line_break: str = ""
    line_length: int = 0

    def write(self, data: bytes) -> str:
        text = pybase64.b64encode_as_string(data, b"-_" if self.is_url_safe else None)
        if not self.is_padded:
            text = text.rstrip("=")
        if not self.line_break:
            return text
        starts = range(0, len(text), self.line_length)
        return self.line_break.join(text[start : start + self.line_length] for start in starts)


# Nearly all cells of a table are spelled alike.
_base64_of = functools.lru_cache(16)(Base64)


def is_null(cell: str) -> bool:
    return cell.strip() in _NULLS


def read(cell: str, usual: Base64) -> tuple[bytes, Hex | Base64]:
    """Raises ValueError for any other text. What the cell's base64 does not show is as `usual`."""
    text = cell.strip()
    if match := _HEX.fullmatch(text):
        prefix, digits = match.groups()
        return bytes.fromhex(digits), Hex(prefix, digits != digits.lower())
    line_break, line_length = "", 0
    has_lines = "\n" in text or "\r" in text or "\\" in text
    if has_lines and (match := _LINE_BREAK.search(text, 1)):
        line_break, line_length = match[0], match.start()
        text = _LINE_BREAK.sub("", text)
    is_url_safe = "-" in text or "_" in text
    missing = -len(text) % 4
    standard = text.replace("-", "+").replace("_", "/") if is_url_safe else text
    data = pybase64.b64decode(standard + "=" * missing, validate=True)
    return data, _base64_of(
        is_url_safe or (usual.is_url_safe and "+" not in text and "/" not in text),
        text.endswith("=") or (usual.is_padded and not missing),
        line_break,
        line_length,
    )


def could_be_ciphertext(cell: str) -> bool:
    try:
        data, _ = read(cell, Base64())
    except ValueError:
        return False
    # A title's line of dashes is base64 too, but its bytes repeat.
    return len(data) >= _SHORTEST_CIPHERTEXT and len(set(data)) > 16


def usual_base64(ciphertexts: Iterable[str]) -> Base64:
    """A short cell may have no sign of its alphabet or its padding, so several are asked."""
    found = [each for cell in ciphertexts if isinstance(each := read(cell, Base64())[1], Base64)]
    url_safe = sum(each.is_url_safe for each in found)
    unpadded = sum(not each.is_padded for each in found)
    # One damaged cell must not decide for the rest.
    return Base64(is_url_safe=4 * url_safe > len(found), is_padded=4 * unpadded <= len(found))
