"""One class for each operation of the contract, with the fields of its request."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from . import _results as results

Result = TypeVar("Result")

# The values of the contract's small enums, from number 1.
ENUMS = {
    "role": ("alice", "bob"),
    "encoding": ("plain", "compressed"),
    "aead": ("aes-128-gcm", "aes-256-gcm", "chacha20-poly1305"),
}


@dataclass(frozen=True)
class KeyDerivation:
    """Replaces a raw shared secret by its HKDF-SHA256."""

    length: int = 32
    salt: bytes = b""
    info: bytes = b""


@dataclass
class Operation(Generic[Result]):
    """Names are spelled as on the command line or in the contract: "x-wing" or "X_WING"."""

    # Its field in the contract's Operation, that field's number, and the class of its result.
    name: ClassVar[str]
    number: ClassVar[int]
    result: ClassVar[type[Any]]

    suite: str


@dataclass
class GenerateKeyPair(Operation[results.KeyPair]):
    name, number, result = "generate_key_pair", 1, results.KeyPair

    role: str | None = None
    encoding: str | None = None
    seal: bool = False
    ttl_seconds: int = 0


@dataclass
class DerivePublicKey(Operation[results.PublicKey]):
    name, number, result = "derive_public_key", 2, results.PublicKey

    private_key: bytes = field(repr=False)
    role: str | None = None
    encoding: str | None = None


@dataclass
class ComputeSharedSecret(Operation[results.SharedSecret]):
    name, number, result = "compute_shared_secret", 3, results.SharedSecret

    private_key: bytes = field(repr=False)
    peer_public_key: bytes
    role: str | None = None
    skip_validation: bool = False
    derive: KeyDerivation | None = None


@dataclass
class AcceptExchange(Operation[results.Acceptance]):
    name, number, result = "accept_exchange", 4, results.Acceptance

    peer_public_key: bytes
    role: str | None = None
    encoding: str | None = None
    skip_validation: bool = False
    derive: KeyDerivation | None = None


@dataclass
class ValidatePublicKey(Operation[results.Verdict]):
    name, number, result = "validate_public_key", 5, results.Verdict

    public_key: bytes
    role: str | None = None


@dataclass
class CompressPublicKey(Operation[results.PublicKey]):
    name, number, result = "compress_public_key", 6, results.PublicKey

    public_key: bytes
    role: str | None = None


@dataclass
class DecompressPublicKey(Operation[results.PublicKey]):
    name, number, result = "decompress_public_key", 7, results.PublicKey

    public_key: bytes
    role: str | None = None


@dataclass
class Encapsulate(Operation[results.Encapsulation]):
    name, number, result = "encapsulate", 8, results.Encapsulation

    public_key: bytes
    skip_validation: bool = False
    derive: KeyDerivation | None = None


@dataclass
class Decapsulate(Operation[results.SharedSecret]):
    name, number, result = "decapsulate", 9, results.SharedSecret

    private_key: bytes = field(repr=False)
    ciphertext: bytes
    derive: KeyDerivation | None = None


@dataclass
class SealPrivateKey(Operation[results.PrivateKey]):
    name, number, result = "seal_private_key", 10, results.PrivateKey

    private_key: bytes = field(repr=False)
    role: str | None = None
    ttl_seconds: int = 0


@dataclass
class Encrypt(Operation[results.Ciphertext]):
    name, number, result = "encrypt", 11, results.Ciphertext

    public_key: bytes
    plaintext: bytes = field(repr=False)
    info: bytes = b""
    aad: bytes = b""
    aead: str | None = None


@dataclass
class Decrypt(Operation[results.Plaintext]):
    name, number, result = "decrypt", 12, results.Plaintext

    private_key: bytes = field(repr=False)
    ciphertext: bytes
    info: bytes = b""
    aad: bytes = b""
    aead: str | None = None


OPERATIONS: dict[str, type[Operation[Any]]] = {
    kind.name: kind for kind in Operation.__subclasses__()
}


def as_operation(given: Operation[Any] | Mapping[str, Mapping[str, Any]]) -> Operation[Any]:
    """Also from the form of the contract's JSON: {"encapsulate": {"suite": ...}}."""
    if isinstance(given, Operation):
        return given
    if not isinstance(given, Mapping) or len(given) != 1 or next(iter(given)) not in OPERATIONS:
        raise TypeError(f"an operation is an Operation, or a dict with one of {list(OPERATIONS)}")
    [(name, fields)] = given.items()
    return OPERATIONS[name](**fields)


def simplified(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")


@functools.lru_cache(maxsize=64)
def enum_number(enum: str, name: str | None) -> int:
    if name is None:
        return 0
    for number, value in enumerate(ENUMS[enum], 1):
        if simplified(str(name)).removeprefix(enum) == simplified(value):
            return number
    raise results.IsokexError("BAD_FIELD", f"{enum} is {' or '.join(ENUMS[enum])}")


def checked_bytes(name: str, value: object) -> bytes:
    if isinstance(value, bytes):
        return value
    if isinstance(value, bytearray | memoryview):
        return bytes(value)
    raise TypeError(f"{name} must be bytes, not {type(value).__name__}")


def checked_count(name: str, value: int) -> int:
    if not 0 <= value < 2**32:
        raise results.IsokexError("BAD_FIELD", f"{name} must be from 0 to {2**32 - 1}")
    return value
