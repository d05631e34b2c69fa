"""isokex.h for ctypes, which releases the GIL during each call."""

import ctypes
from ctypes import POINTER, Structure, c_char_p, c_int32, c_size_t, c_uint32, c_void_p
from pathlib import Path

FOLDER = Path(__file__).parent / "native"
FLAGS = {"skip_validation": 1, "key_is_sealed": 2, "seal": 4, "derive": 8}
KINDS = ("key_exchange", "kem", "non_interactive")
SECURITIES = ("broken", "classical_only", "post_quantum")


def _byte_strings(pointer: type[c_char_p | c_void_p], names: str) -> list[tuple[str, type]]:
    """Flat, since each nested struct would cost a call about a microsecond."""
    return [
        part for name in names.split() for part in [(name, pointer), (f"{name}_size", c_size_t)]
    ]


class Request(Structure):
    _fields_ = (
        *[(name, c_int32) for name in ["operation", "suite", "role", "encoding", "aead"]],
        *[(name, c_uint32) for name in ["flags", "ttl_seconds", "derive_length"]],
        *_byte_strings(
            c_char_p, "private_key public_key ciphertext plaintext info aad derive_salt derive_info"
        ),
    )


class Response(Structure):
    _fields_ = (
        ("code", c_int32),
        ("reason", c_int32),
        ("message", c_char_p),
        *_byte_strings(
            c_void_p, "private_key public_key ciphertext shared_secret j_invariant plaintext"
        ),
        ("owner", c_void_p),
    )


class Options(Structure):
    _fields_ = (("backend", c_char_p), ("keyring", c_char_p), ("caller", c_char_p))


class SuiteInfo(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("security_note", c_char_p),
        *[(name, c_int32) for name in ["suite", "kind", "security"]],
        *[
            (name, c_uint32)
            for name in ["operations", "shared_secret_bytes", "ciphertext_bytes", "key_sizes_count"]
        ],
        ("key_sizes", c_uint32 * 5 * 2),
    )


library = ctypes.CDLL(str(FOLDER / "libisokex.so.1"))
for _name, _result, _arguments in [
    ("open", c_void_p, [POINTER(Options), POINTER(Response)]),
    ("close", None, [c_void_p]),
    ("run", c_int32, [c_void_p, POINTER(Request), POINTER(Response)]),
    ("run_batch", c_size_t, [c_void_p, POINTER(Request), POINTER(Response), c_size_t]),
    ("free_response", None, [POINTER(Response)]),
    ("suite_at", POINTER(SuiteInfo), [c_size_t]),
    ("find_suite", c_int32, [c_char_p]),
    ("reason_name", c_char_p, [c_int32]),
]:
    _function = getattr(library, f"isokex_{_name}")
    _function.restype, _function.argtypes = _result, _arguments
