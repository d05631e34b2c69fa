"""Loads libisokex on first use, since connect() works without it."""

import ctypes
import functools
import sysconfig
from pathlib import Path

from ._generated import abi
from ._names import name_of
from ._values import CODE_NAMES, IsokexError

LIBRARY = Path(__file__).parent / "native" / "libisokex.so.1"


@functools.cache
def library() -> ctypes.CDLL:
    """ctypes releases the GIL during each call of the library but that of isokex_free_response."""
    cause = (
        "this package has none: it is built only on x86-64 Linux with glibc, which can also make a"
        f" wheel for aarch64, and this is {sysconfig.get_platform()}"
    )
    if LIBRARY.exists():
        try:
            loaded = ctypes.CDLL(str(LIBRARY))
            abi.declare(loaded)
            # To hand the GIL to another thread for each response would cost more than freeing it.
            free = ctypes.PYFUNCTYPE(None, ctypes.POINTER(abi.isokex_response))
            vars(loaded)["isokex_free_response"] = free(("isokex_free_response", loaded))
            return loaded
        except OSError as error:
            cause = f"it does not load: {error}"
    raise IsokexError(
        "UNIMPLEMENTED",
        f"local() and key files need isokex's C library, but {cause}; connect() works without it",
        "UNIMPLEMENTED",
    )


def error_of(response: abi.isokex_response) -> IsokexError:
    code = CODE_NAMES[response.code]
    message = response.message.decode(errors="replace")
    return IsokexError(name_of("reason", response.reason) or code, message, code)


def c_string(name: str, value: bytes) -> bytes:
    """C would read no further than a NUL, and so would take another name or path."""
    if b"\0" in value:
        raise ValueError(f"{name} holds a NUL")
    return value
