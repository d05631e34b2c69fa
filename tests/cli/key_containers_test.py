"""Key files of every form, against OpenSSL and against other programs' files."""

import base64
import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

from tests.cli.case import ALICE, BOB, Case

OPENSSL = Path(sys.argv.pop(1)).resolve()
PEER_FILES = Path(os.environ.get("ISOKEX_VECTORS") or "/nonexistent/vectors").parent / "peer-files"


def openssl(words: str) -> bytes:
    return subprocess.check_output([OPENSSL, *words.split()], stderr=subprocess.DEVNULL)


def pem(label: str, content: bytes) -> str:
    return f"-----BEGIN {label}-----\n{base64.encodebytes(content).decode()}-----END {label}-----\n"


def der(tag: int, *parts: bytes) -> bytes:
    content = b"".join(parts)
    size = bytes([len(content)]) if len(content) < 128 else b"\x82" + len(content).to_bytes(2)
    return bytes([tag]) + size + content


def jwk(**members: bytes) -> str:
    encoded = {k: base64.urlsafe_b64encode(v).decode().rstrip("=") for k, v in members.items()}
    return json.dumps({"kty": "OKP", "crv": "X25519", "kid": "k" * 43} | encoded, indent=2)


X25519_OID = der(0x06, bytes([43, 101, 110]))
# Alice's and Bob's keys of RFC 7748, section 6.1.
PRIVATE = bytes.fromhex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a")
PUBLIC = bytes.fromhex("8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a")
OTHER_PUBLIC = bytes.fromhex("de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f")


def pkcs8(*after_the_key: bytes) -> bytes:
    start = der(0x02, b"\1"), der(0x30, X25519_OID), der(0x04, der(0x04, PRIVATE))
    return der(0x30, *start, *after_the_key)


def save(content: str | bytes) -> str:
    Path("saved").write_bytes(content.encode() if isinstance(content, str) else content)
    return "saved"


class KeyCase(Case):
    def public_key(self, private_key: str | Path) -> bytes:
        return bytes.fromhex(self.call(f"public-key --private-key {private_key}")["public_key"])

    def bytes_in(self, file: str) -> bytes:
        self.isokex(f"convert {file} --format raw --out raw")
        content = Path("raw").read_bytes()
        os.remove("raw")
        return content

    def refuse(self, words: str, code: int, cause: str) -> None:
        shown = self.isokex(words, code) + self.stderr
        self.assertRegex(shown, cause)


class OurFiles(KeyCase):
    def test_no_file_that_we_write_needs_a_suite_or_a_role(self) -> None:
        self.isokex("keyring add ring")
        for suite in self.call("suites")["suites"]:
            for role in (sizes["role"] for sizes in suite["key_sizes"]):
                name = suite["suite"] + role
                public = self.generate(f"--suite {suite['suite']} {role and '--role'} {role}", name)
                sealing = f"--keyring ring --private-key {name}.key --private-key-out {name}.sealed"
                self.isokex(f"seal {sealing}")
                self.assertEqual(self.public_key(f"{name}.sealed --keyring ring").hex(), public)
                for file, kind in [("key", "private_key"), ("sealed", "sealed_private_key")]:
                    [found] = self.call(f"inspect {name}.{file}")["candidates"]
                    self.assertEqual(
                        (found["could_be"], found["suite"], found.get("role", "")),
                        (kind, suite["suite"], role),
                    )

    def test_labels_and_modes(self) -> None:
        self.isokex("keyring add ring")
        for flags, private, public in [
            (BOB, "ISOKEX SIDH_P434 BOB PRIVATE", "ISOKEX SIDH_P434 BOB PUBLIC"),
            (
                "--suite sike-p503-round1",
                "ISOKEX SIKE_P503_ROUND1 PRIVATE",
                "ISOKEX SIKE_P503_ROUND1 PUBLIC",
            ),
            ("--suite x-wing --seal --keyring ring", "ISOKEX X_WING SEALED PRIVATE", "PUBLIC"),
            ("--suite X25519-CTIDH1024", "CTIDH1024-X25519 PRIVATE", "CTIDH1024-X25519 PUBLIC"),
        ]:
            self.generate(flags, "a")
            self.assertEqual(Path("a.key").stat().st_mode & 0o777, 0o600)
            for file, label in [(Path("a.key"), private), (Path("a.pub"), public)]:
                self.assertTrue(file.read_text().startswith(f"-----BEGIN {label} KEY-----\n"))
                file.unlink()

    def test_a_peers_file_names_the_peers_role(self) -> None:
        # On p503, the two roles' keys have the same lengths.
        self.generate("--suite sidh-p503 --role alice", "a")
        secret = self.call("accept a.pub --public-key-out b.pub")
        self.assertIn("SIDH_P503 BOB PUBLIC", Path("b.pub").read_text())
        self.assertEqual(self.call("shared-secret b.pub --private-key a.key"), secret)
        self.call("accept a.pub --role bob")
        self.refuse("accept a.pub --role alice", 2, "the side that answers")
        self.refuse("accept a.pub --suite sidh-p434", 2, "SIDH_P434.*SIDH_P503")
        self.refuse("accept a.key", 2, "found a private key")
        self.refuse("shared-secret a.pub --private-key a.key", 2, "for alice; expected.*for bob")
        self.refuse("shared-secret b.pub --private-key a.key --role bob", 2, "--role says bob")
        self.refuse("shared-secret b.pub --private-key a.pub", 2, "expected a private key")
        self.isokex("convert a.key --format hex --out bare")
        self.refuse("shared-secret a.pub --private-key bare", 2, "--suite is required")
        self.refuse("shared-secret a.pub --private-key bare --suite sidh-p503", 2, "needs --role")
        told = "shared-secret b.pub --private-key bare --suite sidh-p503 --role alice"
        self.assertEqual(self.call(told), secret)
        report = self.call("validate a.pub b.pub --suite sidh-p503")
        self.assertEqual([key["role"] for key in report["keys"]], ["alice", "bob"])
        report = self.call("validate a.pub b.pub --suite sidh-p503 --role bob", 1)
        self.assertEqual(report["reasons"], {"WRONG_ROLE": 1})

    def test_bare_files_become_pem(self) -> None:
        self.isokex("keyring add ring")
        public = self.generate(f"{ALICE} --seal --keyring ring --format hex", "a")
        self.refuse("convert a.key --out key", 2, "--suite is required")
        self.isokex("convert a.key --format base64 --out base64")
        self.isokex(f"convert base64 {ALICE} --out key")
        self.assertEqual(self.public_key("key --keyring ring").hex(), public)
        self.assertEqual(self.call("validate key")["keys"][0]["checked"], "header only")

    def test_a_bare_private_key_is_no_public_key(self) -> None:
        save(PRIVATE.hex())
        for words in ["encrypt /dev/null --public-key", "accept", "validate"]:
            self.refuse(f"{words} saved --suite x25519", 1, "isokex public-key")
        self.call(f"encrypt /dev/null --suite x25519 --public-key {save(PUBLIC.hex())}")

    def test_the_form_of_age(self) -> None:
        for suite, recipient, identity in [
            ("x-wing", "age1pq1[a-z0-9]{1952}", "AGE-SECRET-KEY-PQ-1[A-Z0-9]{58}"),
            ("x25519", "age1[a-z0-9]{58}", "AGE-SECRET-KEY-1[A-Z0-9]{58}"),
        ]:
            public = self.generate(f"--suite {suite} --format age", suite)
            line = Path(f"{suite}.pub").read_text()
            self.assertRegex(line, f"^{recipient}\n$")
            self.assertRegex(
                Path(f"{suite}.key").read_text(), f"^# public key: {line}{identity}\n$"
            )
            self.assertEqual(self.public_key(f"{suite}.key").hex(), public)
            for end in ["\r", "\u2028"]:
                content = Path(f"{suite}.key").read_text().replace("\n", end).encode()
                self.assertEqual(self.public_key(save(content)).hex(), public)
            printed = self.isokex(f"public-key --private-key {suite}.key --format age")
            self.assertEqual(self.bytes_in(save(printed)).hex(), public)


class Contradictions(KeyCase):
    def expect_only_its_own(self, own: str | bytes, other: str | bytes, public: bytes) -> None:
        self.assertEqual(self.public_key(save(own)), public)
        save(other)
        for words in ["public-key --private-key", "validate", "validate --kind public-key"]:
            self.refuse(f"{words} saved", 1, "not its own")
        self.refuse("encrypt /dev/null --public-key saved", 1, "not its own")

    def test_x25519(self) -> None:
        for wrap in [
            lambda key: pkcs8(der(0x81, b"\0", key)),
            lambda key: pkcs8(der(0xA0), der(0x81, b"\0", key)),
            lambda key: pkcs8(der(0xA1, der(0x03, b"\0", key))),
            lambda key: jwk(d=PRIVATE, x=key),
            lambda key: pem("X25519 PUBLIC KEY", key) + pem("PRIVATE KEY", pkcs8()),
        ]:
            self.expect_only_its_own(wrap(PUBLIC), wrap(OTHER_PUBLIC), PUBLIC)

    def test_katzenposts_kems(self) -> None:
        for name in ["XWING", "MLKEM768"]:
            own, other = (bytes.fromhex(self.generate(f"--suite {name}", name + n)) for n in "ab")
            seed = self.bytes_in(f"{name}a.key")
            files = (pem(f"{name} PRIVATE KEY", public + seed) for public in (own, other))
            self.expect_only_its_own(*files, own)
            self.assertEqual(self.bytes_in(save(pem(f"{name} PUBLIC KEY", own))), own)

    def test_the_pair_of_open_quantum_safe(self) -> None:
        openssl("genpkey -algorithm ML-KEM-768 -out key")
        pair = openssl("pkey -in key -outform der -provparam ml-kem.output_formats=oqskeypair")
        self.expect_only_its_own(pair, pair[:-1] + bytes([pair[-1] ^ 1]), self.public_key("key"))

    def test_the_comment_of_an_age_identity(self) -> None:
        public = self.generate("--suite x-wing --format age", "a")
        self.generate("--suite x-wing --format age", "b")
        own = Path("a.key").read_text()
        other = own.replace(Path("a.pub").read_text(), Path("b.pub").read_text())
        self.expect_only_its_own(own, other, bytes.fromhex(public))

    def test_a_pair_of_sidh_in_each_encoding(self) -> None:
        public = bytes.fromhex(self.generate(ALICE, "a"))
        self.generate(ALICE, "b")
        self.isokex("compress a.pub --public-key-out small")
        self.isokex("decompress small --public-key-out large")
        key, other = Path("a.key").read_text(), Path("b.pub").read_text()
        for own in map(Path, ["a.pub", "small", "large"]):
            self.expect_only_its_own(key + own.read_text(), key + other, public)

    def test_unused_bits(self) -> None:
        spki = der(0x30, der(0x30, X25519_OID), der(0x03, b"\3", PUBLIC))
        for content in [spki, pem("PUBLIC KEY", spki), pkcs8(der(0x81, b"\1", PUBLIC))]:
            self.refuse(f"validate {save(content)}", 1, "NON_CANONICAL.*unused bits")


class Containers(KeyCase):
    def test_every_form_of_ml_kem_that_openssl_writes(self) -> None:
        forms = ["seed-priv", "seed-only", "priv-only", "oqskeypair", "bare-seed", "bare-priv"]
        for name in ["ML-KEM-768", "ML-KEM-1024"]:
            openssl(f"genpkey -algorithm {name} -out key")
            public = self.bytes_in(save(openssl("pkey -in key -pubout")))
            files = {openssl(f"pkey -in key -provparam ml-kem.output_formats={f}") for f in forms}
            self.assertEqual(len(files), len(forms))
            for content in files:
                self.assertEqual(self.public_key(save(content)), public)

    def test_x25519_from_java_11_and_as_a_jwk(self) -> None:
        with_null = der(0x30, X25519_OID, der(0x05))
        pair = jwk(d=PRIVATE, x=PUBLIC)
        for content in [
            der(0x30, der(0x02, b"\0"), with_null, der(0x04, PRIVATE)),
            pair,
            f"Our key:\n```json\n{pair}\n```\n",
            pair.encode("utf-16"),
            base64.b64encode(pair.encode()),
            f'{{"keys": [{pair}]}}',
        ]:
            self.assertEqual(self.public_key(save(content)), PUBLIC)
        for content in [der(0x30, with_null, der(0x03, b"\0", PUBLIC)), jwk(x=PUBLIC)]:
            self.assertEqual(self.bytes_in(save(content)), PUBLIC)

    def test_the_key_of_a_certificate(self) -> None:
        openssl("req -x509 -newkey ed25519 -nodes -subj /CN=ca -keyout ca.key -out ca.crt")
        public = bytes.fromhex(self.generate("--suite ml-kem-768", "a"))
        leaf = openssl("x509 -new -subj /CN=a -key ca.key -force_pubkey a.pub")
        authority = Path("ca.crt").read_bytes()
        for content in [leaf, leaf + authority, leaf + Path("a.pub").read_bytes()]:
            self.assertEqual(self.bytes_in(save(content)), public)
        self.assertEqual(self.bytes_in(save(openssl("x509 -in saved -outform der"))), public)
        self.assertEqual(self.public_key(save(Path("a.key").read_bytes() + leaf)), public)
        self.generate("--suite ml-kem-768", "b")
        self.refuse(f"encapsulate {save(Path('b.key').read_bytes() + leaf)}", 1, "not its own")

    def test_openssl_and_isokex_read_each_other(self) -> None:
        for name in ["ML-KEM-768", "ML-KEM-1024", "X25519"]:
            for form in ["pem", "der"]:
                key = f"{name}.{form}"
                self.call(
                    f"generate --suite {name} --format {form}"
                    f" --private-key-out {key} --public-key-out pub-{key}"
                )
                theirs = openssl(f"pkey -in {key} -pubout -outform {form}")
                self.assertEqual(theirs, Path(f"pub-{key}").read_bytes())
                openssl(f"genpkey -algorithm {name} -outform {form} -out their-{key}")
                public = openssl(f"pkey -in their-{key} -pubout -outform der").hex()
                self.assertTrue(
                    public.endswith(
                        self.call(f"public-key --private-key their-{key}")["public_key"]
                    )
                )

    def test_a_key_survives_every_container_that_it_has(self) -> None:
        for suite, forms in {
            "x-wing": "pem der",
            "sike-p434-compressed": "der pem",
            "ctidh-512-x25519": "pem",
        }.items():
            public = self.generate(f"--suite {suite}", suite)
            last = f"--suite {suite} --kind private-key {suite}.key"
            for form in forms.split():
                self.isokex(f"convert {last} --format {form} --out {suite}.{form}")
                last = f"{suite}.{form}"
            self.assertEqual(self.call(f"public-key --private-key {last}")["public_key"], public)

    def test_pem_as_people_save_it(self) -> None:
        self.call("generate --suite x-wing --format pem --private-key-out key --public-key-out pub")
        pem = Path("key").read_text()
        expected = self.call("public-key --private-key key")
        for text, encoding in [
            (pem.replace("\n", "\r\n"), "utf-8-sig"),
            (pem.replace("\n", "\r\n"), "utf-16"),
            (pem.replace("\n", " "), "ascii"),
            (f"Schlüssel von 2026\n{pem}\n\n", "utf-8"),
            ("".join(f"    {line}\n" for line in pem.splitlines()), "ascii"),
            (base64.b64encode(pem.encode()).decode(), "ascii"),
            (base64.encodebytes(pem.encode("utf-16")).decode(), "utf-16"),
            (pem + Path("pub").read_text(), "ascii"),
        ]:
            Path("saved").write_bytes(text.encode(encoding))
            self.assertEqual(self.call("public-key --private-key saved"), expected)

    def test_what_is_no_usable_key_is_named(self) -> None:
        openssl("req -x509 -newkey rsa:2048 -nodes -subj /CN=a -keyout rsa -out certificate")
        openssl("genpkey -algorithm X25519 -out plain")
        openssl("pkcs8 -topk8 -in plain -passout pass:word -out encrypted")
        openssl("pkcs8 -topk8 -in plain -passout pass:word -outform der -out encrypted.der")
        openssl("pkcs12 -export -in certificate -inkey rsa -passout pass:word -out bundle")
        Path("p256").write_text(jwk(d=PRIVATE).replace("OKP", "EC").replace("X25519", "P-256"))
        Path("untyped").write_text(jwk(x=PUBLIC).replace("kty", "type"))
        Path("cut").write_text(jwk(d=PRIVATE, x=PUBLIC)[:-9])
        Path("identity").write_bytes(b"age-encryption.org/v1\n-> scrypt AAAA 18\n\0")
        Path("armored").write_text(pem("AGE ENCRYPTED FILE", Path("identity").read_bytes()))
        Path("unmarked").write_text(Path("plain").read_text(), "utf-16-le")
        for file, word in {
            "bundle": "openssl pkcs12",
            "p256": 'JWK of the kind "EC P-256"',
            "untyped": '"kty" is not "OKP"',
            "cut": "JWK that is cut",
            "identity": "age -d",
            "armored": "age -d",
            "unmarked": "UTF-16 without a byte-order mark",
            "rsa": "RSA",
            "certificate": "in a certificate: found a public key of RSA",
            "encrypted": "encrypted",
            "encrypted.der": "encrypted",
        }.items():
            self.isokex(f"public-key --private-key {file}", 2)
            self.assertIn(word, self.stderr)
        self.isokex("public-key --suite x-wing --private-key plain", 2)
        self.assertRegex(self.stderr, "X_WING.*X25519")

    def test_a_key_without_the_form_is_refused(self) -> None:
        self.isokex("keyring add ring")
        for words in [
            f"{ALICE} --format der",
            "--suite ml-kem-768 --format age",
            "--suite sike-p503-round1 --format der",
            "--suite ctidh-512 --format der",
            "--suite x-wing --seal --keyring ring --format der",
            "--suite x-wing --seal --keyring ring --format age",
        ]:
            self.isokex(f"generate {words} --private-key-out key --public-key-out pub", 2)
            self.assertFalse(Path("key").exists())

    def test_it_reads_what_it_prints(self) -> None:
        printed = self.isokex("generate --suite x-wing --private-key-out key")
        sent = self.isokex("encapsulate --suite x-wing -", stdin=printed)
        opened = self.isokex("decapsulate --suite x-wing --private-key key -", stdin=sent)
        self.assertIn(opened, sent)

    def test_a_sike_key_of_the_other_round_is_named(self) -> None:
        self.generate("--suite sike-p503-round1 --format hex", "old")
        self.isokex("public-key --suite sike-p503 --private-key old.key", 1)
        self.assertIn("SIKE_P503_ROUND1", self.stderr)


@unittest.skipUnless(PEER_FILES.is_dir(), "no peer-files lies beside ISOKEX_VECTORS")
class OtherPrograms(KeyCase):
    def test_every_file_gives_its_value(self) -> None:
        entries = json.loads((PEER_FILES / "expected.json").read_text())
        self.assertTrue(entries)
        for name, entry in entries.items():
            file = PEER_FILES / name
            with self.subTest(name):
                if entry["kind"] == "private":
                    self.assertEqual(
                        self.call(f"public-key --private-key {file}")["public_key"],
                        entry["public_key"],
                    )
                if entry["kind"] == "public":
                    self.assertIn(entry["key"], self.isokex(f"convert {file} --format hex"))
                if "secret" in entry:
                    command = "decapsulate" if entry["kind"] == "ciphertext" else "shared-secret"
                    found = self.call(
                        f"{command} {file} --private-key {PEER_FILES / entry['private_key_file']}"
                    )
                    self.assertEqual(found["shared_secret"], entry["secret"])

    def test_we_write_the_bytes_that_they_wrote(self) -> None:
        def content(file: Path) -> tuple[str, bytes]:
            first, *body, _ = file.read_text().strip().splitlines()
            return first.upper(), base64.b64decode("".join(body))

        for pattern in ["bouncycastle-*.pem", "opentdf-*.pem", "katzenpost-*.pem"]:
            with self.subTest(pattern):
                files = list(PEER_FILES.glob(pattern))
                if not files:
                    self.skipTest(f"no file is named {pattern}")
                for file in files:
                    self.isokex(f"convert {file} --out {file.name}")
                    self.assertEqual(content(Path(file.name)), content(file))
        for file in [PEER_FILES / "age-pq-identity.txt", PEER_FILES / "age-pq-recipient.txt"]:
            self.isokex(f"convert {file} --format age --out {file.name}")
            self.assertTrue(file.read_text().endswith(Path(file.name).read_text()))

    def test_kat_tells_the_rounds_apart(self) -> None:
        for prime in ["p503", "p751"]:
            report = self.call(f"kat {PEER_FILES}/sike-round1-{prime}.rsp")
            self.assertEqual(
                (report["suite"], report["passed"]), (f"SIKE_{prime.upper()}_ROUND1", 10)
            )


if __name__ == "__main__":
    unittest.main()
