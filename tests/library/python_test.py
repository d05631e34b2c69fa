"""Installs the Python package from a git URL, and uses it without the checkout or build."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from loadtest.certificates import self_signed
from loadtest.processes import run_server
from loadtest.programs import ISOKEX, ISOKEXD, ROOT, pinned
from tests.newcomer import WITHOUT_BUILD, run_script


class PythonPackage(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        # The system's Python, which has an OpenSSL of its own.
        run_script(
            f"/usr/bin/python3 -m venv venv; venv/bin/pip install --quiet git+{ROOT.as_uri()}",
            cls.folder,
        )

    def python(self, *words: str | Path) -> None:
        script = 'cd "$0"; exec venv/bin/python "$@"'
        subprocess.run([*WITHOUT_BUILD, "bash", "-ec", script, self.folder, *words], check=True)

    def test_both_clients(self) -> None:
        subprocess.run([ISOKEX, "keyring", "add", self.folder / "keyring"], check=True)
        certificate, key = self_signed(pinned("libraries", "openssl"), self.folder, "localhost")
        client = self_signed(pinned("libraries", "openssl"), self.folder, "client")
        flags = [
            f"--tls_cert={certificate}",
            f"--tls_key={key}",
            f"--tls_client_ca={client[0]}",
            f"--keyring={self.folder}/keyring",
        ]
        with run_server(ISOKEXD, *flags) as server:
            checks = shutil.copy(ROOT / "tests/library/python_checks.py", self.folder)
            self.python(checks, server.address, certificate, *client)

    def test_the_manuals(self) -> None:
        for page in ["README.md", "docs/python.md"]:
            first, *_ = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
            self.python("-c", first)

    def test_it_is_typed(self) -> None:
        program = "import isokex\nclient = isokex.local()\n"
        program += 'key: str = client.generate_key_pair(suite="x-wing", sael=True).public_key'
        mypy = [pinned("tools", "mypy"), "--python-executable=venv/bin/python", "-c", program]
        found = subprocess.run(mypy, cwd=self.folder, capture_output=True, text=True).stdout
        self.assertIn('keyword argument "sael"', found)
        self.assertIn('expression has type "bytes"', found)
