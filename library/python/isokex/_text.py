"""Decodes a small text file as the command does."""

import codecs


def is_utf_16(content: bytes) -> bool:
    return content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def decoded(content: bytes) -> str:
    """A byte-order mark settles the encoding, which is otherwise UTF-8."""
    return content.decode("utf-16" if is_utf_16(content) else "utf-8-sig", "replace")
