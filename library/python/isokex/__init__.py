"""Key exchange in process, with `local()`, or on an isokex server, with `connect(address)`.

SIDH and SIKE are broken. Use the suite "x-wing" to protect anything.
"""

import pkgutil

from ._client import Client
from ._local import local
from ._operations import (
    AcceptExchange,
    CompressPublicKey,
    ComputeSharedSecret,
    Decapsulate,
    DecompressPublicKey,
    Decrypt,
    DerivePublicKey,
    Encapsulate,
    Encrypt,
    GenerateKeyPair,
    KeyDerivation,
    Operation,
    SealPrivateKey,
    ValidatePublicKey,
)
from ._remote import connect
from ._results import (
    Acceptance,
    Ciphertext,
    Encapsulation,
    IsokexError,
    KeyPair,
    KeySizes,
    Plaintext,
    PrivateKey,
    PublicKey,
    SealedKey,
    SharedSecret,
    SuiteInfo,
    Verdict,
)

# Code that protoc generates from the contract is isokex.v1, and must stay importable beside us.
__path__ = pkgutil.extend_path(__path__, __name__)

__all__ = [
    "AcceptExchange",
    "Acceptance",
    "Ciphertext",
    "Client",
    "CompressPublicKey",
    "ComputeSharedSecret",
    "Decapsulate",
    "DecompressPublicKey",
    "Decrypt",
    "DerivePublicKey",
    "Encapsulate",
    "Encapsulation",
    "Encrypt",
    "GenerateKeyPair",
    "IsokexError",
    "KeyDerivation",
    "KeyPair",
    "KeySizes",
    "Operation",
    "Plaintext",
    "PrivateKey",
    "PublicKey",
    "SealPrivateKey",
    "SealedKey",
    "SharedSecret",
    "SuiteInfo",
    "ValidatePublicKey",
    "Verdict",
    "connect",
    "local",
]
