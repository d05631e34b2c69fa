"""The table of operations that every front end must answer alike.

An outcome is a dict of the response's byte strings that are not empty, or else a Refusal. A key
that is not valid counts as refused, as it does in C.
"""

import dataclasses
import hashlib
import hmac
import unittest
from collections.abc import Callable
from typing import NamedTuple

import isokex

from tests.front_ends.revoked import REVOKED

# These are the keys and the secret of RFC 7748, section 6.1.
ALICE = bytes.fromhex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a")
ALICE_PUBLIC = bytes.fromhex("8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a")
BOB_PUBLIC = bytes.fromhex("de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f")
SECRET = bytes.fromhex("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742")


class Refusal(NamedTuple):
    code: str
    reason: str
    message: str


Outcome = dict[str, bytes] | Refusal


class Case(NamedTuple):
    name: str
    # These are spelled as in the contract's JSON, but hold bytes where that has base64.
    fields: dict
    # This is a reason, or the whole outcome, or a check of an outcome that is random.
    expected: str | dict[str, bytes] | Callable[[dict[str, bytes]], bool]


def outcome_of(result: object) -> Outcome:
    """Converts a result of the Python package."""
    if isinstance(result, isokex.IsokexError):
        return Refusal(result.code, result.reason, result.message)
    if not result:
        return Refusal("INVALID_ARGUMENT", result.reason, result.detail)
    fields = dataclasses.asdict(result).items()
    return {name: value for name, value in fields if isinstance(value, bytes) and value}


def hkdf(secret: bytes, salt: bytes = b"", info: bytes = b"") -> bytes:
    return hmac.digest(hmac.digest(salt, secret, "sha256"), info + b"\1", "sha256")


def table(client: isokex.Client) -> list[Case]:
    """The client makes the inputs, and opens what is random. It has the front ends' keyring."""
    cases = []

    def row(name: str, suite: str, expected: object, **fields: object) -> None:
        if isinstance(key := fields.get("private_key"), bytes):
            fields["private_key"] = {"sealed" if isinstance(key, isokex.SealedKey) else "raw": key}
        cases.append(Case(name, {"suite": f"SUITE_{suite}", **fields}, expected))

    def flipped(content: bytes) -> bytes:
        return content[:-1] + bytes([content[-1] ^ 1])

    sealed = client.seal_private_key("x25519", ALICE).private_key
    agree = {"name": "compute_shared_secret", "suite": "X25519", "peer_public_key": BOB_PUBLIC}
    for key in (ALICE, sealed):
        row("derive_public_key", "X25519", {"public_key": ALICE_PUBLIC}, private_key=key)
        row(**agree, expected={"shared_secret": SECRET}, private_key=key)
    row(**agree, expected={"shared_secret": hkdf(SECRET)}, private_key=ALICE, derive={})
    derive = {"length": 20, "salt": b"salt", "info": b"\0info"}
    derived = {"shared_secret": hkdf(SECRET, b"salt", b"\0info")[:20]}
    row(**agree, expected=derived, private_key=sealed, derive=derive)
    row(**agree, expected="BAD_FIELD", private_key=ALICE, derive={"length": 1025})
    row(**agree, expected="BAD_FIELD", private_key=ALICE, derive={"salt": bytes(1025)})
    row(**agree, expected="BAD_FIELD", private_key=sealed, skip_validation=True)
    row(**agree, expected="BAD_FIELD", private_key=ALICE, role="ROLE_BOB")
    row(**agree, expected="BAD_PRIVATE_KEY", private_key=b"")
    row(**agree, expected="BAD_SEALED_KEY", private_key=isokex.SealedKey(flipped(sealed)))
    row(**agree | {"peer_public_key": b"short"}, expected="WRONG_LENGTH", private_key=ALICE)
    # Of two faults, that of the private key comes first.
    row(**agree | {"peer_public_key": b"short"}, expected="BAD_PRIVATE_KEY", private_key=b"short")
    row("derive_public_key", "X_WING", "BAD_SEALED_KEY", private_key=sealed)
    row("encapsulate", "X25519", "UNSUPPORTED_OPERATION", public_key=BOB_PUBLIC)

    def opens_as(suite: str, got: dict[str, bytes], public_key: bytes, **role: str) -> bool:
        key = isokex.SealedKey(got["private_key"])
        return client.derive_public_key(suite, key, **role).public_key == public_key

    row(
        "seal_private_key",
        "X25519",
        lambda got: opens_as("x25519", got, ALICE_PUBLIC),
        private_key=ALICE,
        ttl_seconds=3600,
    )
    row(
        "generate_key_pair",
        "SIDH_P434",
        lambda got: opens_as(
            "sidh-p434", got, got["public_key"], role="bob", encoding="compressed"
        ),
        role="ROLE_BOB",
        encoding="ENCODING_COMPRESSED",
        seal=True,
    )
    row("generate_key_pair", "SIDH_P434", "BAD_FIELD")
    row("generate_key_pair", "X_WING", "BAD_FIELD", ttl_seconds=5)
    row("generate_key_pair", "X_WING", "BAD_FIELD", encoding="ENCODING_COMPRESSED")

    alice = client.generate_key_pair("sidh-p434", role="alice")
    hers = {"role": "ROLE_ALICE", "public_key": alice.public_key}
    curve = client.validate_public_key("sidh-p434", **hers).j_invariant
    short = hers | {"public_key": client.compress_public_key("sidh-p434", **hers).public_key}
    long = client.decompress_public_key("sidh-p434", **short).public_key
    row("validate_public_key", "SIDH_P434", {"j_invariant": curve}, **short)
    row("compress_public_key", "SIDH_P434", {"public_key": short["public_key"]}, **hers)
    row("decompress_public_key", "SIDH_P434", {"public_key": long}, **short)
    row("validate_public_key", "SIDH_P434_COMPRESSED", "OTHER_SUITE", **hers)
    row("validate_public_key", "SIDH_P434", "NON_CANONICAL", **hers | {"public_key": b"\xff" * 330})
    row("validate_public_key", "SIDH_P434", "BAD_FIELD", public_key=alice.public_key)
    row("validate_public_key", "CTIDH_512", "DEGENERATE_CURVE", public_key=bytes(64))
    row("validate_public_key", "X_WING", "WRONG_LENGTH", public_key=b"")

    def alice_agrees(got: dict[str, bytes]) -> bool:
        back = client.compute_shared_secret(
            "sidh-p434", alice.private_key, got["public_key"], role="alice"
        )
        return back.shared_secret == got["shared_secret"]

    bobs = {"role": "ROLE_BOB", "peer_public_key": alice.public_key, "skip_validation": True}
    row("accept_exchange", "SIDH_P434", alice_agrees, **bobs)

    sike = client.generate_key_pair("sike-p434")
    sent = client.encapsulate("sike-p434", sike.public_key)
    damaged = {"private_key": sike.private_key, "ciphertext": flipped(sent.ciphertext)}
    whole = damaged | {"ciphertext": sent.ciphertext}
    row("decapsulate", "SIKE_P434", {"shared_secret": sent.shared_secret}, **whole)
    row("decapsulate", "SIKE_P434", "DECRYPTION_FAILED", **damaged)
    # SIKE specifies this secret as the hash of the key's first 16 bytes and the ciphertext.
    unrelated = hashlib.shake_256(sike.private_key[:16] + damaged["ciphertext"]).digest(16)
    row(
        "decapsulate", "SIKE_P434", {"shared_secret": unrelated}, **damaged, implicit_rejection=True
    )

    pair = client.generate_key_pair("x-wing")

    def decapsulates(got: dict[str, bytes]) -> bool:
        back = client.decapsulate("x-wing", pair.private_key, got["ciphertext"])
        return hkdf(back.shared_secret) == got["shared_secret"]

    row("encapsulate", "X_WING", decapsulates, public_key=pair.public_key, derive={})
    to_pair = {"public_key": pair.public_key, "plaintext": b"token"}
    row("encrypt", "X_WING", "BAD_FIELD", **to_pair, info=bytes(1025))
    for kdf in ["KDF_HKDF_SHA256", "KDF_HKDF_SHA384", "KDF_HKDF_SHA512"]:
        context = {"info": b"app", "aad": b"row", "aead": "AEAD_CHACHA20_POLY1305", "kdf": kdf}

        def decrypts(got: dict[str, bytes], context: dict = context) -> bool:
            opened = client.decrypt("x-wing", pair.private_key, got["ciphertext"], **context)
            return opened.plaintext == b"token"

        row("encrypt", "X_WING", decrypts, **to_pair, **context)
        message = client.encrypt("x-wing", **to_pair, **context).ciphertext
        opening = {"private_key": pair.private_key, "ciphertext": message, **context}
        row("decrypt", "X_WING", {"plaintext": b"token"}, **opening)
        row("decrypt", "X_WING", "DECRYPTION_FAILED", **opening | {"aad": b"other"})
    row("decrypt", "X_WING", "DECRYPTION_FAILED", **opening | {"kdf": "KDF_HKDF_SHA384"})
    empty = client.encrypt("x-wing", pair.public_key, b"").ciphertext
    row("decrypt", "X_WING", {}, private_key=pair.private_key, ciphertext=empty)

    to_alice = {"new_suite": "SUITE_X25519", "new_public_key": ALICE_PUBLIC}
    after = {"info": b"new", "aad": b"", "aead": "AEAD_AES_128_GCM", "kdf": "KDF_HKDF_SHA384"}
    to_alice |= {f"new_{name}": value for name, value in after.items()}

    def holds(plaintext: bytes) -> Callable[[dict[str, bytes]], bool]:
        def opens(got: dict[str, bytes]) -> bool:
            opened = client.decrypt("x25519", ALICE, got["ciphertext"], **after)
            return got.keys() == {"ciphertext"} and opened.plaintext == plaintext

        return opens

    moving = opening | to_alice
    row("reencrypt", "X_WING", holds(b"token"), **moving)
    row("reencrypt", "X_WING", "DECRYPTION_FAILED", **moving | {"aad": b"other"})
    row("reencrypt", "X_WING", "BAD_FIELD", **moving, derive={})
    row("reencrypt", "X_WING", "BAD_FIELD", **moving | {"new_aad": bytes(1025)})
    row("reencrypt", "X_WING", "BAD_FIELD", **opening, new_public_key=ALICE_PUBLIC)
    row("reencrypt", "X_WING", "WRONG_LENGTH", **moving | {"new_suite": "SUITE_X_WING"})
    row("reencrypt", "X_WING", "WRONG_POINT_ORDER", **moving | {"new_public_key": bytes(32)})
    row("reencrypt", "X_WING", "UNSUPPORTED_OPERATION", **moving | {"new_suite": "SUITE_SIKE_P434"})
    row("reencrypt", "CTIDH_512", "UNSUPPORTED_OPERATION", **moving)
    row("reencrypt", "SIKE_P434", holds(sent.shared_secret), **whole, **to_alice)
    row("reencrypt", "SIKE_P434", holds(hkdf(sent.shared_secret)), **whole, **to_alice, derive={})
    row("reencrypt", "SIKE_P434", "DECRYPTION_FAILED", **damaged, **to_alice)
    row("reencrypt", "SIKE_P434", "BAD_FIELD", **whole, **to_alice, aad=b"row")
    row("derive_public_key", "X25519", "KEY_REVOKED", private_key=REVOKED)
    return cases


def check(test: unittest.TestCase, cases: list[Case], answers: dict[str, list[Outcome]]) -> None:
    """Takes each front end's outcomes, by its name."""
    for number, (case, *outcomes) in enumerate(zip(cases, *answers.values(), strict=True)):
        for front_end, outcome in zip(answers, outcomes, strict=True):
            with test.subTest(front_end, row=number, name=case.name, suite=case.fields["suite"]):
                if isinstance(case.expected, str):
                    test.assertEqual(getattr(outcome, "reason", outcome), case.expected)
                    test.assertEqual(outcome, outcomes[0])
                elif isinstance(case.expected, dict):
                    test.assertEqual(outcome, case.expected)
                else:
                    test.assertTrue(isinstance(outcome, dict) and case.expected(outcome), outcome)
