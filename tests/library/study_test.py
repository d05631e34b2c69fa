"""Tests the arguments of Python's calls for study. tests/examples has PARI check their numbers."""

import json
import unittest

import isokex

from tests.library.local_case import Case, command


class Study(Case):
    def setUp(self):
        super().setUp()
        for role in ["alice", "bob"]:
            outputs = f"--private-key-out {role}.key --public-key-out {role}.pub"
            command(f"generate --suite sidh-p434 --role {role} {outputs}")
        self.alice, self.hers, self.his = map(
            isokex.load_key, ["alice.key", "alice.pub", "bob.pub"]
        )

    def test_the_command_prints_the_same_walks(self):
        for peer, operand in [(None, ""), (self.his, "bob.pub")]:
            walk = self.client.trace(self.alice, peer_public_key=peer)
            first, *printed = json.loads(
                command(f"trace --json --private-key alice.key {operand}")
            )["steps"]
            self.assertNotIn("kernel_x", first)
            self.assertEqual(
                [(each["kernel_x_decimal"], each["curve_a_decimal"]) for each in printed],
                [tuple(f"{z.imag}*i + {z.real}" for z in (s.kernel, s.curve.a)) for s in walk],
            )
            last_row = command(f"trace --private-key alice.key {operand}").splitlines()[-1].split()
            fields = [printed[-1][name] for name in ["curve_a", "j_invariant", "kernel_x"]]
            self.assertEqual(last_row, ["108", "4", *fields])
        self.assertIn(
            printed[-1]["j_invariant"], command("shared-secret --private-key alice.key bob.pub")
        )

    def test_a_loaded_key_needs_no_suite_or_role(self):
        shown = self.client.inspect(self.hers)
        self.assertEqual(shown, self.client.inspect("sidh-p434", bytes(self.hers), role="alice"))
        self.assertEqual(shown.curve, self.client.trace(self.alice)[-1].curve)
        self.assertEqual((shown.basis, shown.scalars), (None, None))

    def test_an_invalid_key_shows_what_it_has(self):
        plain = bytes(self.his)
        swapped = plain[110:220] + plain[:110] + plain[220:]
        self.assertFalse(self.client.validate_public_key("sidh-p434", swapped, role="bob"))
        p, q, difference = self.client.inspect(self.his).points
        self.assertEqual(
            self.client.inspect("sidh-p434", swapped, role="bob").points, (q, p, difference)
        )
        error = self.refusal(self.client.trace, self.alice, peer_public_key=swapped)
        self.assertEqual(error.reason, "WRONG_ORIENTATION")

        small = self.client.compress_public_key(self.hers).public_key
        shown = self.client.inspect("sidh-p434", bytes(84) + small[84:], role="alice")
        self.assertEqual(
            shown, isokex.Inspection(self.client.inspect(self.hers).curve, None, None, None)
        )

    def test_refusals(self):
        client, alice = self.client, self.alice
        sealed = client.seal_private_key(alice).private_key
        sike = client.generate_key_pair("sike-p434")
        one_step = b"\1" + bytes(73)
        for words, call in [
            ("X_WING uses no isogenies", lambda: client.parameters("x-wing")),
            ("X25519 uses no isogenies", lambda: client.inspect("x25519", bytes(32))),
            ("X25519 uses no isogenies", lambda: client.trace("x25519", bytes(32))),
            ("suite must be one of", lambda: client.parameters("sidh")),
            ("role is unset", lambda: client.inspect("sidh-p434", bytes(self.hers))),
            ("role is unset", lambda: client.trace("sidh-p434", bytes(alice))),
            ("WRONG_LENGTH", lambda: client.inspect("ctidh-512", b"")),
            ("NON_CANONICAL", lambda: client.inspect("ctidh-512", b"\xff" * 64)),
            ("DEGENERATE_CURVE", lambda: client.inspect("sidh-p434", bytes(330), role="bob")),
            ("is a private key", lambda: client.inspect(alice)),
            ("is a public key", lambda: client.trace(self.hers)),
            ("BAD_PRIVATE_KEY", lambda: client.trace("ctidh-512", b"\x7f" * 74)),
            ("is sealed", lambda: client.trace("sidh-p434", sealed, role="alice")),
            ("WRONG_LENGTH", lambda: client.trace(alice, peer_public_key=b"")),
            ("key of alice", lambda: client.trace(alice, peer_public_key=self.hers)),
            ("other role", lambda: client.trace(alice, peer_public_key=bytes(self.hers))),
            (
                "NOT_SUPERSINGULAR",
                lambda: client.trace("ctidh-512", one_step, peer_public_key=b"\1" * 64),
            ),
            (
                "it is a KEM",
                lambda: client.trace(
                    "sike-p434", sike.private_key, peer_public_key=sike.public_key
                ),
            ),
        ]:
            self.assertIn(words, str(self.refusal(call)))
        for words, call in [
            ("suite must be a str", lambda: client.parameters(434)),
            (
                "trace has no 'skip_validation'",
                lambda: client.trace(alice, peer_public_key=self.his, skip_validation=True),
            ),
            ("trace needs private_key", lambda: client.trace("sidh-p434")),
            ("inspect needs", lambda: client.inspect()),
        ]:
            self.assertRaisesRegex(TypeError, words, call)
        client.close()
        self.assertRaisesRegex(ValueError, "closed", client.parameters, "sidh-p434")

    def test_a_revoked_key_is_not_traced(self):
        fingerprint = json.loads(command("inspect --json alice.key"))["candidates"][0]["key"]
        command(f"keyring revoke keyring {fingerprint}")
        error = self.refusal(
            isokex.local(keyring="keyring").trace, self.alice, peer_public_key=self.his
        )
        self.assertEqual(error.reason, "KEY_REVOKED")


if __name__ == "__main__":
    unittest.main()
