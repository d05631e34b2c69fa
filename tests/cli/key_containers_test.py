"""Keys in PEM, DER and age's form, against OpenSSL and against other programs' files."""

import base64
import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

from tests.cli.case import ALICE, Case

OPENSSL = Path(sys.argv.pop(1)).resolve()
PEER_FILES = Path(os.environ.get("ISOKEX_VECTORS") or "/nonexistent/vectors").parent / "peer-files"


def openssl(words: str) -> bytes:
    return subprocess.check_output([OPENSSL, *words.split()], stderr=subprocess.DEVNULL)


class Containers(Case):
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
            (pem + Path("pub").read_text(), "ascii"),
        ]:
            Path("saved").write_bytes(text.encode(encoding))
            self.assertEqual(self.call("public-key --private-key saved"), expected)

    def test_what_is_no_usable_key_is_named(self) -> None:
        openssl("req -x509 -newkey rsa:2048 -nodes -subj /CN=a -keyout rsa -out certificate")
        openssl("genpkey -algorithm X25519 -out plain")
        openssl("pkcs8 -topk8 -in plain -passout pass:word -out encrypted")
        openssl("pkcs8 -topk8 -in plain -passout pass:word -outform der -out encrypted.der")
        for file, word in {
            "rsa": "RSA",
            "certificate": "certificate",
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
            f"{ALICE} --format pem",
            "--suite sike-p503-round1 --format der",
            "--suite ctidh-512 --format der",
            "--suite x-wing --seal --keyring ring --format pem",
        ]:
            self.isokex(f"generate {words} --private-key-out key --public-key-out pub", 2)
            self.assertFalse(Path("key").exists())

    def test_it_reads_what_it_prints(self) -> None:
        printed = self.isokex("generate --suite x-wing --private-key-out key")
        sent = self.isokex("encapsulate --suite x-wing -", stdin=printed)
        opened = self.isokex("decapsulate --suite x-wing --private-key key -", stdin=sent)
        self.assertIn(opened, sent)

    def test_a_sike_key_of_the_other_round_is_named(self) -> None:
        self.generate("--suite sike-p503-round1", "old")
        self.isokex("public-key --suite sike-p503 --private-key old.key", 1)
        self.assertIn("SIKE_P503_ROUND1", self.stderr)


@unittest.skipUnless(PEER_FILES.is_dir(), "no peer-files lies beside ISOKEX_VECTORS")
class OtherPrograms(Case):
    def test_every_file_gives_its_value(self) -> None:
        for name, entry in json.loads((PEER_FILES / "expected.json").read_text()).items():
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
            for file in PEER_FILES.glob(pattern):
                self.isokex(f"convert {file} --format pem --out {file.name}")
                self.assertEqual(content(Path(file.name)), content(file))

    def test_kat_tells_the_rounds_apart(self) -> None:
        for prime in ["p503", "p751"]:
            report = self.call(f"kat {PEER_FILES}/sike-round1-{prime}.rsp")
            self.assertEqual(
                (report["suite"], report["passed"]), (f"SIKE_{prime.upper()}_ROUND1", 10)
            )


if __name__ == "__main__":
    unittest.main()
