"""CTIDH against the highctidh package, both ways, with fresh keys on a real server."""

import base64
import hashlib
import json
import subprocess
import unittest

import highctidh

from loadtest.processes import run_server
from loadtest.programs import ISOKEX, ISOKEXD


class Highctidh(unittest.TestCase):
    def call(self, operation: str, **fields: object) -> dict:
        line = json.dumps({operation: fields}, default=lambda data: base64.b64encode(data).decode())
        command = [ISOKEX, "batch", "--lines=-", "--out=-", f"--server={self.server.address}"]
        done = subprocess.run(command, input=line, text=True, capture_output=True, check=True)
        return json.loads(done.stdout)[operation]

    def test_every_size(self) -> None:
        self.server = self.enterContext(run_server(ISOKEXD))
        for size in [511, 512, 1024, 2048]:
            peer, suite = highctidh.ctidh(size), f"ctidh-{size}"
            pair = self.call("generate_key_pair", suite=suite)
            our_public = base64.b64decode(pair["public_key"])
            our_private = peer.private_key_from_bytes(base64.b64decode(pair["private_key"]["raw"]))
            self.assertEqual(bytes(peer.derive_public_key(our_private)), our_public)
            their_private = peer.generate_secret_key()
            # Each side loads the other's private key too.
            derived = self.call(
                "derive_public_key", suite=suite, private_key={"raw": bytes(their_private)}
            )
            their_public = bytes(peer.derive_public_key(their_private))
            self.assertEqual(base64.b64decode(derived["public_key"]), their_public)
            agreed = self.call(
                "compute_shared_secret",
                suite=suite,
                private_key=pair["private_key"],
                peer_public_key=their_public,
            )
            secret = base64.b64decode(agreed["shared_secret"])
            # Its Python interface hashes the raw secret.
            theirs = peer.dh(their_private, peer.public_key_from_bytes(our_public))
            self.assertEqual(hashlib.shake_256(secret).digest(len(secret)), theirs)
