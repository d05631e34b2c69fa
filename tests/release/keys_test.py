"""What each release stored still opens, and gives the same bytes."""

import hashlib
import json
import unittest
from pathlib import Path
from typing import Any

from tests.release.programs import (
    ANY_PORTS,
    BARE_FORMATS,
    MUTUAL_TLS,
    RELEASES,
    TLS,
    Server,
    batch,
    isokex,
    scratch_folder,
)


def keys_of(release: Path) -> list[dict[str, Any]]:
    return json.loads((release / "keys.json").read_text())


def receive(key: dict[str, Any], private_key: dict[str, str], **fields: object) -> dict[str, Any]:
    """The operation that recovers the secret from what the peer sent."""
    rpc = "decapsulate" if "ciphertext" in key["received"] else "compute_shared_secret"
    return {rpc: key["party"] | key["received"] | {"private_key": private_key} | fields}


class Keys(unittest.TestCase):
    def setUp(self) -> None:
        self.assertTrue(RELEASES)
        self.enterContext(scratch_folder())

    def expect(self, cases: list[tuple[Any, dict[str, Any]]], *flags: str | Path) -> None:
        """Each case is an operation, and fields that its response must have."""
        responses = batch([operation for operation, _ in cases], *flags)
        for (operation, expected), response in zip(cases, responses, strict=True):
            self.assertEqual(response, response | expected, operation)

    def test_no_recorded_file_has_changed(self) -> None:
        for release in RELEASES:
            sums = dict(
                line.split()[::-1] for line in (release / "SHA256SUMS").read_text().splitlines()
            )
            found = {
                str(path.relative_to(release)): hashlib.sha256(path.read_bytes()).hexdigest()
                for path in release.rglob("*")
                if path.is_file() and path.name != "SHA256SUMS"
            }
            self.assertEqual(found, sums)

    def test_raw_keys(self) -> None:
        cases = []
        for key in (key for release in RELEASES for key in keys_of(release)):
            raw = {"raw": key["raw"]}
            own = key["party"] | {"private_key": raw}
            public = {"public_key": key["public_key"]}
            cases += [
                ({"derive_public_key": own}, public),
                ({"validate_public_key": key["party"] | public}, key["validation"]),
                (receive(key, raw), {"shared_secret": key["shared_secret"]}),
                (receive(key, raw, derive=key["derive"]), {"shared_secret": key["derived_secret"]}),
            ]
            for encoding, encoded in key.get("encodings", {}).items():
                derive = {"derive_public_key": own | {"encoding": encoding}}
                cases.append((derive, {"public_key": encoded}))
            if "bad_ciphertext" in key:
                bad = receive(key, raw, ciphertext=key["bad_ciphertext"], implicit_rejection=True)
                cases.append((bad, {"shared_secret": key["bad_ciphertext_secret"]}))
        self.expect(cases)

    def test_encrypted_messages(self) -> None:
        cases = [
            (
                {"decrypt": key["party"] | message["sent"] | {"private_key": {"raw": key["raw"]}}},
                {"plaintext": message["plaintext"]},
            )
            for release in RELEASES
            for key in keys_of(release)
            for message in key.get("messages", [])
        ]
        self.assertTrue(cases)
        self.expect(cases)

    def test_keys_keep_the_fingerprints_that_audit_logs_hold(self) -> None:
        keys = [key for release in RELEASES for key in keys_of(release) if "fingerprint" in key]
        self.assertTrue(keys)
        for key in keys:
            Path("key").write_text(key["raw"])
            found = isokex("inspect", "key", "--suite", key["party"]["suite"])
            self.assertIn(f"key: {key['fingerprint']}\n", found)

    def test_policies_allow_and_deny_the_same(self) -> None:
        releases = [release for release in RELEASES if (release / "policy.json").exists()]
        self.assertTrue(releases)
        for release in releases:
            flags = [f"--keyring={release}/keyring", f"--policy={release}/policy.json"]
            answers = json.loads((release / "policy_answers.json").read_text())
            with Server(*ANY_PORTS, *TLS, *flags) as server:
                for client, cases in answers.items():
                    self.expect(cases, *server.called_by(client))

    def expect_sealed(self, release: Path, caller: str, *flags: str | Path) -> None:
        cases = []
        for key in keys_of(release):
            for owner, lives in key["sealed"].items():
                for life, sealed in lives.items():
                    expected = {"shared_secret": key["shared_secret"]}
                    if owner != caller:
                        expected = {"reason": "REASON_BAD_SEALED_KEY"}
                    elif life == "expired":
                        expected = {"reason": "REASON_SEALED_KEY_EXPIRED"}
                    cases.append((receive(key, {"sealed": sealed}), expected))
        self.expect(cases, *flags)

    def test_sealed_keys_open_for_their_owner_until_they_expire(self) -> None:
        for release in RELEASES:
            keyring = f"--keyring={release}/keyring"
            self.expect_sealed(release, "nobody", keyring)
            with Server(*ANY_PORTS, *MUTUAL_TLS, keyring) as server:
                for caller in ("dns", "uri"):
                    self.expect_sealed(release, caller, *server.called_by(caller))

    def test_key_files_are_read_and_written_alike(self) -> None:
        private_keys = [
            path
            for release in RELEASES
            for path in (release / "files").iterdir()
            if path.suffix in (".key", ".sealed")
        ]
        self.assertTrue(private_keys)
        for path in private_keys:
            suite, form, _ = path.name.split(".")
            key = [f"--private-key={path}", f"--keyring={path.parents[1]}/keyring"]
            if form in BARE_FORMATS:
                key += [f"--suite={suite}", *["--role=alice"] * suite.startswith("sidh")]
            is_kem = suite.startswith(("sike", "x-wing", "ml-kem"))
            receiving = ["decapsulate" if is_kem else "shared-secret", *key]
            receiving += [f"--format={form}"] * (form in BARE_FORMATS)
            commands = {
                "pub": ["public-key", *key, f"--format={form}", "--public-key-out"],
                "secret": [*receiving, str(path.with_suffix(".received")), "--secret-out"],
            }
            if (message := path.with_suffix(".message")).exists():
                commands["plaintext"] = ["decrypt", *key, str(message), "--plaintext-out"]
            for written, command in commands.items():
                isokex(*command, written)
                recorded = path.with_suffix(f".{written}")
                self.assertEqual(Path(written).read_bytes(), recorded.read_bytes(), recorded.name)
                Path(written).unlink()


if __name__ == "__main__":
    unittest.main()
