"""CTIDH against the highctidh package, on a real server and in process, and its page."""

import base64
import hashlib
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import highctidh

from loadtest.processes import run_server
from loadtest.programs import BUILT, ISOKEX, ISOKEXD, ROOT
from tests.newcomer import blocks, run_script

PACKAGE = BUILT.absolute() / "library/python"
sys.path.insert(0, str(PACKAGE))
import isokex  # noqa: E402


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


class Streams(unittest.TestCase):
    def test_the_key_and_the_count_of_bytes_are_highctidhs(self) -> None:
        for size, count in {511: 20, 512: 20, 1024: 5, 2048: 3}.items():
            for seed in range(count):
                with self.subTest(size=size, seed=seed):
                    self.compare(size, hashlib.shake_256(bytes([seed])).digest(100_000))

    def test_ties_are_drawn_again_alike(self) -> None:
        # These words have few enough values to tie often, and both signs.
        words = hashlib.shake_256(b"ties").digest(200_000)
        for size in [511, 512, 1024, 2048]:
            with self.subTest(size=size):
                self.compare(
                    size, bytes(byte & (0x07, 0, 0, 0xF0)[i % 4] for i, byte in enumerate(words))
                )

    def compare(self, size: int, stream: bytes) -> None:
        ours, theirs = io.BytesIO(stream), io.BytesIO(stream)
        pair = isokex.local().generate_key_pair(f"ctidh-{size}", random=ours.read)
        key = highctidh.ctidh(size).generate_secret_key(rng_bytes=lambda to, _: theirs.readinto(to))
        self.assertEqual((pair.private_key, ours.tell()), (bytes(key), theirs.tell()))


class Page(unittest.TestCase):
    def test_its_python(self) -> None:
        page, names = (ROOT / "docs/highctidh.md").read_text(), {}
        exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
        # vula 0.2.2024011000 gives this answer.
        psk = "Y52eWgiYuPYtHlnqZpRqAG2USxILzRS57s61ePUdWO4="
        self.assertEqual(names["vula_psk"](b"my_raw_key"), psk)

    def test_its_go(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        native = PACKAGE / "isokex/native"
        (folder / "isokex.pc").write_text(
            f"Name: isokex\nDescription:\nVersion: 0\nCflags: -I{ROOT}/library/c\n"
            f"Libs: -L{folder} -Wl,-rpath,{native} -lisokex\n"
        )
        os.symlink(native / "libisokex.so.1", folder / "libisokex.so")
        [script] = blocks("docs/highctidh.md")
        # Go's cache notices a new flag, but would keep what pkg-config said in an earlier run.
        variables = {"PKG_CONFIG_PATH": str(folder), "CGO_CPPFLAGS": f"-I{folder}"}
        factor, verdict = run_script(script, ROOT, **variables).splitlines()
        # Katzenpost's hpqc of July 2026 draws the key with this digest from the example's seed.
        self.assertEqual(
            hashlib.sha256(bytes.fromhex(factor.split()[-1])).hexdigest(),
            "b59f22fa7a7a967df69d390e6f4ccb4fe62caebb32f0f74a8a9fce8e0041a313",
        )
        self.assertEqual(verdict, "the sender and the node hold the same secret")
