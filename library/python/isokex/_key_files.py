"""Reads and writes the command's key files, through the C library."""

import ctypes
import os
from typing import Literal

from . import _checks as checks
from ._generated import abi
from ._names import name_of, number_of
from ._native import c_string, error_of, library
from ._values import Bytes, IsokexError, Key, SealedKey, copy_of

Half = Literal["public", "private"]
_HALVES = {None: 0, "public": abi.CONSTANTS["PUBLIC"], "private": abi.CONSTANTS["PRIVATE"]}


def load_key(
    path: str | os.PathLike[str],
    *,
    suite: str | None = None,
    role: str | None = None,
    half: Half | None = None,
) -> Key:
    """Reads a key in any form that the command reads.

    A file of bare bytes needs the `suite`, any `role`, and for X25519 the `half`. Any other file
    must agree with those that are given.
    """
    native, info, response = library(), _claims(suite, role, half), abi.isokex_response()
    try:
        if native.isokex_load_key(c_string("path", os.fsencode(path)), info, response):
            raise error_of(response)
        half = "private" if info.half == _HALVES["private"] else "public"
        key = ctypes.string_at(*(getattr(response, f"{half}_key{end}") for end in ("", "_size")))
    finally:
        native.isokex_free_response(response)
    if info.flags & abi.CONSTANTS["KEY_IS_SEALED"]:
        key = SealedKey(key)
    return Key(str(name_of("suite", info.suite)), name_of("role", info.role), half, key)


def save_key(
    path: str | os.PathLike[str],
    key: Bytes,
    *,
    suite: str | None = None,
    role: str | None = None,
    half: Half | None = None,
    format: str = "pem",
) -> None:
    """Writes a key to a new file, as the command does. Bytes need what a bare file would."""
    info = _claims(suite, role, half)
    if isinstance(key, Key):
        given, info = info, _claims(key.suite, key.role, key.half)
        for part in ("suite", "role", "half"):
            if getattr(given, part) not in (0, getattr(info, part)):
                raise IsokexError("BAD_FIELD", f"the key's {part} is {getattr(key, part)}")
    elif suite is None:
        raise TypeError("save_key needs suite for a key that is given as bytes")
    content, native, failure = copy_of("key", key), library(), abi.isokex_response()
    name, form = c_string("path", os.fsencode(path)), c_string("format", os.fsencode(format))
    try:
        if native.isokex_save_key(name, info, content, len(content), form, failure):
            raise error_of(failure)
    finally:
        native.isokex_free_response(failure)


def _claims(suite: str | None, role: str | None, half: str | None) -> abi.isokex_key_info:
    if half not in _HALVES:
        raise IsokexError("BAD_FIELD", "half must be public or private")
    return abi.isokex_key_info(
        suite=number_of("suite", checks.name("suite", suite)),
        role=number_of("role", checks.name("role", role)),
        half=_HALVES[half],
    )
