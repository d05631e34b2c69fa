"""What the tests of the command share."""

import contextlib
import json
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path.cwd()
ISOKEX = ROOT / "cli/isokex"
ISOKEXD = ROOT / "service/isokexd"
ALICE = "--suite sidh-p434 --role alice"
BOB = "--suite sidh-p434 --role bob"


class Case(unittest.TestCase):
    where = ""

    def setUp(self) -> None:
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))

    def isokex(self, words: str, code: int = 0, stdin: str = "") -> str:
        command = [ISOKEX, *words.split()]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        self.stderr = done.stderr
        return done.stdout

    def call(self, words: str, code: int = 0) -> dict[str, Any]:
        return json.loads(self.isokex(f"{words} {self.where} --json", code))

    def generate(self, party: str, name: str) -> str:
        """Writes NAME.key and NAME.pub, and returns the public key in hex."""
        self.call(f"generate {party} --private-key-out {name}.key --public-key-out {name}.pub")
        if "--format hex" in party:
            return Path(f"{name}.pub").read_text().strip()
        return self.isokex(f"convert {name}.pub --format hex").strip()
