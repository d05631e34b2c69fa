"""The values that operations take, return and raise. No repr shows a secret."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

# These are gRPC's status codes, in the order of their numbers.
CODE_NAMES = """OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS
    PERMISSION_DENIED RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED
    INTERNAL UNAVAILABLE DATA_LOSS UNAUTHENTICATED""".split()  # noqa: SIM905


class IsokexError(Exception):
    """An operation was refused, or has failed. As the result of a batch, this is false.

    `reason` is the contract's, such as "WRONG_LENGTH". Where there is none, as for a server that
    cannot be reached, it repeats `code`, which is gRPC's, such as "UNAVAILABLE".
    """

    id: str | int | None = None

    def __init__(self, reason: str, message: str, code: str = "INVALID_ARGUMENT") -> None:
        super().__init__(reason, message, code)
        self.reason, self.message, self.code = reason, message, code

    def __str__(self) -> str:
        return f"{self.reason}: {self.message}"

    def __bool__(self) -> bool:
        # concurrent.futures takes a false exception for a success, so one in flight is true. One
        # that a process pool has carried has lost its traceback, and has a cause in its place.
        return self.__traceback__ is not None or self.__cause__ is not None


class SealedKey(bytes):
    """This is a sealed private key. Wrap its bytes in this class again when you load them."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Key:
    """This is a key that knows what it is, so an operation that takes it needs no suite or role."""

    suite: str
    role: str | None
    half: Literal["public", "private"]
    key: bytes = field(repr=False)

    @property
    def sealed(self) -> bool:
        return isinstance(self.key, SealedKey)

    def __bytes__(self) -> bytes:
        return self.key


Bytes = bytes | bytearray | memoryview | Key
# This returns that many further bytes of a stream.
Reader = Callable[[int], bytes | bytearray | memoryview]


@dataclass(frozen=True, slots=True)
class KeyDerivation:
    """This asks for the HKDF-SHA256 of a shared secret, in place of the raw secret."""

    length: int = 32
    salt: bytes = b""
    info: bytes = b""

    def __post_init__(self) -> None:
        count("derive.length", self.length)
        object.__setattr__(self, "salt", copy_of("derive.salt", self.salt))
        object.__setattr__(self, "info", copy_of("derive.info", self.info))


@dataclass(frozen=True, slots=True)
class Identified:
    """Every result repeats the id of its operation."""

    _: KW_ONLY
    id: str | int | None = field(default=None, repr=False, compare=False)


def wrong_type(name: str, expected: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {expected}, not {type(value).__name__}")


def copy_of(name: str, value: object) -> bytes:
    """Returns a buffer's present content, since its owner may reuse it."""
    if isinstance(value, Key):
        return value.key
    try:
        return memoryview(value).tobytes()  # type: ignore[arg-type]
    except TypeError:
        raise wrong_type(name, "bytes", value) from None


def count(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int):
        raise wrong_type(name, "an int", value)
    return value
