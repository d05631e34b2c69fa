"""What operations return and raise. Fields are named as in the contract. No repr shows a secret."""

from dataclasses import dataclass, field


class IsokexError(Exception):
    """A refused or failed operation.

    `reason` is the contract's, such as "WRONG_LENGTH". Where there is none, as for a server that
    cannot be reached, it repeats `code`, which is gRPC's, such as "UNAVAILABLE".
    """

    def __init__(self, reason: str, message: str, code: str = "INVALID_ARGUMENT") -> None:
        super().__init__(reason, message, code)
        self.reason, self.message, self.code = reason, message, code

    def __str__(self) -> str:
        return f"{self.reason}: {self.message}"


CODE_NAMES = [
    "OK",
    "CANCELLED",
    "UNKNOWN",
    "INVALID_ARGUMENT",
    "DEADLINE_EXCEEDED",
    "NOT_FOUND",
    "ALREADY_EXISTS",
    "PERMISSION_DENIED",
    "RESOURCE_EXHAUSTED",
    "FAILED_PRECONDITION",
    "ABORTED",
    "OUT_OF_RANGE",
    "UNIMPLEMENTED",
    "INTERNAL",
    "UNAVAILABLE",
    "DATA_LOSS",
    "UNAUTHENTICATED",
]


class SealedKey(bytes):
    """A sealed private key. Wrap its bytes in this again when you load them."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class KeyPair:
    private_key: bytes = field(repr=False)
    public_key: bytes


@dataclass(frozen=True, slots=True)
class PublicKey:
    public_key: bytes


@dataclass(frozen=True, slots=True)
class PrivateKey:
    private_key: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class SharedSecret:
    shared_secret: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Acceptance:
    public_key: bytes
    shared_secret: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Encapsulation:
    ciphertext: bytes
    shared_secret: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Ciphertext:
    ciphertext: bytes


@dataclass(frozen=True, slots=True)
class Plaintext:
    plaintext: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Verdict:
    """True if the key is valid. An invalid key is an answer, and no exception."""

    j_invariant: bytes = b""
    valid: bool = True
    reason: str = ""
    detail: str = ""

    def __bool__(self) -> bool:
        return self.valid


@dataclass(frozen=True, slots=True)
class KeySizes:
    role: str | None
    private_key_bytes: int
    public_key_bytes: int
    plain_public_key_bytes: int
    compressed_public_key_bytes: int


@dataclass(frozen=True, slots=True)
class SuiteInfo:
    suite: str
    kind: str
    security: str
    security_note: str
    key_sizes: tuple[KeySizes, ...]
    shared_secret_bytes: int
    ciphertext_bytes: int
    operations: tuple[str, ...]
