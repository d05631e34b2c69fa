"""The base of the tests of local(), which run in a scratch folder with a keyring."""

import contextlib
import subprocess
import tempfile
import unittest
from pathlib import Path

import isokex

from tests.library.client_checks import ClientChecks

ROOT = Path.cwd()


def command(words: str) -> str:
    return subprocess.check_output([ROOT / "cli/isokex", *words.split()], text=True)


class Case(unittest.TestCase):
    refusal = ClientChecks.refusal

    def setUp(self) -> None:
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        command("keyring add keyring first-id")
        self.client = self.enterContext(isokex.local(keyring="keyring"))
