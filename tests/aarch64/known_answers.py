"""Gives the installed package every known answer. packages_test.py runs it under qemu.

It runs in a folder that holds copies: `release` of tests/release, `data` of tests/core/data, and
`vectors` of ISOKEX_VECTORS. All of those were computed on x86-64.
"""

import base64
import hashlib
import io
import json
import platform
import re
import tempfile
import unittest
from pathlib import Path

import isokex

RELEASES = sorted(path.parent for path in Path("release").glob("*/keyring"))
VECTORS = Path("vectors")
# In a release's keys.json, every other string is in base64.
NAMES = {"suite", "role", "aead", "kdf", "fingerprint"}
# In the vectors, every other string is in hexadecimal.
WORDS = {"parameters", "owner", "fault", "note", "reason"}


def read(path, decode, plain):
    def decoded(fields):
        return {
            name: decode(value) if isinstance(value, str) and name not in plain else value
            for name, value in fields.items()
        }

    return json.loads(path.read_text(), object_hook=decoded)


def keys_of(release):
    return read(release / "keys.json", base64.b64decode, NAMES)


def cases_in(*paths):
    return [case for path in paths if path.exists() for case in read(path, bytes.fromhex, WORDS)]


def receive(key, private_key, **fields):
    """The operation that recovers the secret from what the peer sent."""
    rpc = "decapsulate" if "ciphertext" in key["received"] else "compute_shared_secret"
    return {rpc: key["party"] | key["received"] | {"private_key": private_key} | fields}


def exchange(suite, case, roles=(None, None)):
    for role, own, peer in zip(roles, ["alice", "bob"], ["bob", "alice"], strict=True):
        key, theirs = case[f"{own}_private"], case[f"{peer}_public"]
        yield isokex.DerivePublicKey(suite, key, role=role), "public_key", case[f"{own}_public"]
        agree = isokex.ComputeSharedSecret(suite, key, theirs, role=role)
        yield agree, "shared_secret", case["shared_secret"]


class Case(unittest.TestCase):
    def expect(self, cases, **options):
        """Each case is an operation, a field of its result, and that field's value."""
        cases = list(cases)
        self.assertTrue(cases)
        with isokex.local(**options) as client:
            results = client.batch([operation for operation, *_ in cases])
        for number, ((_, field, value), result) in enumerate(zip(cases, results, strict=True)):
            self.assertEqual(getattr(result, field, result), value, f"{field} of case {number}")

    def rewrite_key_files(self, pattern):
        files = (RELEASES[-1] / "files").glob(pattern)
        files = [path for path in files if re.search(r"\.(pem|der)\.(key|pub)$", path.name)]
        self.assertTrue(files)
        for path in files:
            copy = Path(self.enterContext(tempfile.TemporaryDirectory()), path.name)
            isokex.save_key(copy, isokex.load_key(path), format=path.suffixes[0][1:])
            self.assertEqual(copy.read_bytes(), path.read_bytes(), path.name)


class Short(Case):
    def test_this_is_arm(self):
        self.assertEqual(platform.machine(), "aarch64")
        isokex.local(backend="arm64").close()
        with self.assertRaisesRegex(isokex.IsokexError, "adx.* portable, arm64"):
            isokex.local(backend="adx")

    def test_a_sealed_key_of_every_suite_gives_its_secret(self):
        release = RELEASES[-1]
        keys = keys_of(release)
        self.assertGreaterEqual(len({key["party"]["suite"] for key in keys}), 30)
        sealed = [{"sealed": key["sealed"]["nobody"]["far_expiry"]} for key in keys]
        self.expect(
            (
                (receive(key, private_key), "shared_secret", key["shared_secret"])
                for key, private_key in zip(keys, sealed, strict=True)
            ),
            keyring=release / "keyring",
        )

    def test_key_files_are_read_and_written_alike(self):
        self.rewrite_key_files("[mx]*")


class Releases(Case):
    def raw_cases(self, key):
        raw, party = {"raw": key["raw"]}, key["party"]
        own = party | {"private_key": raw}
        yield {"derive_public_key": own}, "public_key", key["public_key"]
        for field, value in key["validation"].items():
            yield {"validate_public_key": party | {"public_key": key["public_key"]}}, field, value
        yield receive(key, raw, derive=key["derive"]), "shared_secret", key["derived_secret"]
        for encoding, encoded in key.get("encodings", {}).items():
            yield {"derive_public_key": own | {"encoding": encoding}}, "public_key", encoded
        if "bad_ciphertext" in key:
            bad = receive(key, raw, ciphertext=key["bad_ciphertext"], implicit_rejection=True)
            yield bad, "shared_secret", key["bad_ciphertext_secret"]
        for message in key.get("messages", []):
            sent = {name: it for name, it in message["sent"].items() if it != "AEAD_UNSPECIFIED"}
            yield {"decrypt": own | sent}, "plaintext", message["plaintext"]

    def sealed_cases(self, key):
        for owner, lives in key["sealed"].items():
            for life, sealed in lives.items():
                operation = receive(key, {"sealed": sealed})
                if owner != "nobody":
                    yield operation, "reason", "BAD_SEALED_KEY"
                elif life == "expired":
                    yield operation, "reason", "SEALED_KEY_EXPIRED"
                else:
                    yield operation, "shared_secret", key["shared_secret"]

    def test_every_key_file_that_names_its_suite(self):
        self.rewrite_key_files("*")

    def test_raw_keys(self):
        for release in RELEASES:
            self.expect(case for key in keys_of(release) for case in self.raw_cases(key))

    def test_sealed_keys_open_for_their_owner_until_they_expire(self):
        for release in RELEASES:
            cases = (case for key in keys_of(release) for case in self.sealed_cases(key))
            self.expect(cases, keyring=release / "keyring")


class Keys(Case):
    def test_compression(self):
        cases = []
        for case in cases_in(Path("data/compression.json"), VECTORS / "compression.json"):
            suite, role = f"sidh-{case['parameters']}", case["owner"]
            for encoding in ["plain", "compressed"]:
                key = case["private_key"]
                derive = isokex.DerivePublicKey(suite, key, role=role, encoding=encoding)
                cases.append((derive, "public_key", case[encoding]))
            compress = isokex.CompressPublicKey(suite, case["plain"], role=role)
            decompress = isokex.DecompressPublicKey(suite, case["compressed"], role=role)
            for operation, result in [(compress, "compressed"), (decompress, "decompressed")]:
                if "reason" in case:
                    cases.append((operation, "reason", case["reason"]))
                else:
                    cases.append((operation, "public_key", case[result]))
        self.expect(cases)

    def test_invalid_keys(self):
        cases = []
        for case in cases_in(Path("data/invalid_keys.json"), VECTORS / "invalid_keys.json"):
            suite, key = f"sidh-{case['parameters']}", case["public_key"]
            validate = isokex.ValidatePublicKey(suite, key, role=case["owner"])
            cases.append((validate, "reason", case["reason"].replace("VALID", "")))
        self.expect(cases)


@unittest.skipUnless(VECTORS.exists(), "ISOKEX_VECTORS is not set")
class OtherImplementations(Case):
    def test_nists_records(self):
        files = sorted(VECTORS.glob("nist/*.rsp"))
        self.assertEqual(len(files), 8)
        for path in files:
            suite, text, cases = path.stem.replace("SIKE", "sike-"), path.read_text(), []
            columns = [
                map(bytes.fromhex, re.findall(rf"(?m)^{name} = (\w+)", text))
                for name in ["sk", "pk", "ct", "ss"]
            ]
            for key, public_key, ciphertext, secret in zip(*columns, strict=True):
                cases.append((isokex.DerivePublicKey(suite, key), "public_key", public_key))
                cases.append((isokex.Decapsulate(suite, key, ciphertext), "shared_secret", secret))
            self.expect(cases)

    def test_rejected_ciphertexts(self):
        cases = []
        for case in cases_in(VECTORS / "rejected_ciphertexts.json"):
            words = f"sike-{case['parameters']}", case["private_key"], case["ciphertext"]
            operation = isokex.Decapsulate(*words, implicit_rejection=True)
            cases.append((operation, "shared_secret", case["shared_secret"]))
        self.expect(cases)

    def test_sidh(self):
        for name in ["exchange", "rare_basis_index", "bigmont_hybrid"]:
            cases = []
            for case in cases_in(VECTORS / f"{name}.json"):
                suite = (
                    f"sidh-{case['parameters']}" if "parameters" in case else "bigmont-p751-2016"
                )
                cases += exchange(suite, case, ["alice", "bob"])
            self.expect(cases)

    def test_ctidh(self):
        for suite, vectors in read(VECTORS / "ctidh.json", bytes.fromhex, WORDS).items():
            self.expect(each for case in vectors["exchanges"] for each in exchange(suite, case))
            self.expect(
                (isokex.ValidatePublicKey(suite, case["public_key"]), "reason", case["reason"])
                for case in vectors["invalid_public_keys"]
            )
        for suite, cases in read(VECTORS / "ctidh_hybrids.json", bytes.fromhex, WORDS).items():
            self.expect(each for case in cases for each in exchange(suite, case))

    def test_ctidhs_keys_from_a_stream(self):
        for suite, vectors in read(VECTORS / "ctidh.json", bytes.fromhex, WORDS).items():
            case = vectors["sampled_private_keys"][0]
            stream = io.BytesIO(hashlib.shake_256(case["shake256_seed"]).digest(100_000))
            pair = isokex.local().generate_key_pair(suite, random=stream.read)
            self.assertEqual(pair.private_key, case["private_key"])
            self.assertEqual(stream.tell(), case["bytes_consumed"])

    def test_x_wing(self):
        cases = []
        for case in cases_in(VECTORS / "x_wing.json"):
            key = "x-wing", case["sk"]
            cases.append((isokex.DerivePublicKey(*key), "public_key", case["pk"]))
            cases.append((isokex.Decapsulate(*key, case["ct"]), "shared_secret", case["ss"]))
        self.expect(cases)


if __name__ == "__main__":
    unittest.main()
