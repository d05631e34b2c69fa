"""Builds and installs the Python package, and uses it without the checkout or the build."""

import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

from loadtest.certificates import self_signed
from loadtest.processes import run_server
from loadtest.programs import ISOKEX, ISOKEXD, ROOT, pinned
from tests.front_ends.revoked import REVOKED_FINGERPRINT
from tests.newcomer import WITHOUT_BUILD, clone, run_script

CHECKS = [
    "library/client_checks.py",
    "library/remote_checks.py",
    "front_ends/addresses.txt",
    "front_ends/cases.py",
    "front_ends/revoked.py",
]
STRAY_KEYS = ["stray.pem", "docs/stray", "library/python/isokex/stray.pem"]
ELSEWHERE = """
import os, sys
del os.fork, os.register_at_fork  # Windows has neither.
import isokex
client = isokex.connect(sys.argv[1])
assert all(client.batch([isokex.GenerateKeyPair("x-wing"), isokex.GenerateKeyPair("ctidh-512")]))
try:
    isokex.local()
except isokex.IsokexError as error:
    print(error)
"""


class PythonPackage(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        for name in STRAY_KEYS:
            (clone() / name).write_text("a key that lies in the checkout")
        # The system's Python has an OpenSSL of its own.
        script = f"""/usr/bin/python3 -m venv venv
            venv/bin/pip wheel --quiet --no-deps {clone()}
            venv/bin/pip install --quiet isokex-*.whl"""
        run_script(script, cls.folder)
        [cls.wheel] = cls.folder.glob("*.whl")

    def python(self, *words: str | Path) -> None:
        script = 'cd "$0"; exec venv/bin/python "$@"'
        subprocess.run([*WITHOUT_BUILD, "bash", "-ec", script, self.folder, *words], check=True)

    def test_both_clients(self) -> None:
        subprocess.run([ISOKEX, "keyring", "add", self.folder / "keyring"], check=True)
        with (self.folder / "keyring").open("a") as keyring:
            print("!revoked", REVOKED_FINGERPRINT, file=keyring)
        certificate, key = self_signed(pinned("libraries", "openssl"), self.folder, "localhost")
        client = self_signed(pinned("libraries", "openssl"), self.folder, "client")
        flags = [
            f"--tls_cert={certificate}",
            f"--tls_key={key}",
            f"--tls_client_ca={client[0]}",
            f"--keyring={self.folder}/keyring",
        ]
        for name in CHECKS:
            (self.folder / "tests" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / "tests" / name, self.folder / "tests" / name)
        with run_server(ISOKEXD, *flags) as server:
            self.python("-m", "tests.library.remote_checks", server.address, certificate, *client)

    def checks_in_the_checkout(self, name: str) -> None:
        """These start servers of their own, and so need the build."""
        words = [self.folder / "venv/bin/python", "-B", "-m", f"tests.library.{name}"]
        subprocess.run(words, cwd=ROOT, check=True)

    def test_migrations_tokens_and_ids(self) -> None:
        self.checks_in_the_checkout("installed_checks")

    def test_the_page_on_migrations(self) -> None:
        self.checks_in_the_checkout("migration_page_checks")

    def test_the_manuals(self) -> None:
        for page in ["README.md", "docs/python.md"]:
            first, *_ = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
            self.python("-c", first)

    def test_it_is_typed(self) -> None:
        program = """import isokex
client = isokex.local()
client.encrypt(isokex.load_key("my.pub"), b"sound", kdf="hkdf-sha384").ciphertext.hex()
key: str = client.generate_key_pair(suite="x-wing").public_key
client.generate_key_pair(suite="x-wing", sael=True)
client.encapsulate("x-wing", b"", isokex.KeyDerivation())
"""
        mypy = [pinned("tools", "mypy"), "--python-executable=venv/bin/python", "-c", program]
        found = subprocess.run(mypy, cwd=self.folder, capture_output=True, text=True).stdout
        self.assertEqual(re.findall(r"(\d+): error", found), ["4", "5", "6"], found)

    def test_the_wheels_tag_is_the_one_that_auditwheel_finds(self) -> None:
        audit = [sys.executable, "-m", "auditwheel", "show", self.wheel]
        found = re.search(r'platform\s+tag:\s+"(\w+)"', subprocess.check_output(audit, text=True))
        self.assertRegex(self.wheel.name, f"-py3-none-{found[1]}.whl")
        glibc = re.fullmatch(r"manylinux_2_(\d+)_x86_64", found[1])[1]
        self.assertIn(f"glibc 2.{glibc}", (ROOT / "docs/python.md").read_text())
        with zipfile.ZipFile(self.wheel) as archive:
            self.assertEqual([name for name in archive.namelist() if "stray" in name], [])

    def source_distribution(self) -> Path:
        run_script(f"python -m hatchling build --target=sdist --directory={self.folder}", clone())
        return next(self.folder.glob("isokex-*.tar.gz"))

    def test_the_source_distribution_holds_the_tracked_files(self) -> None:
        with tarfile.open(self.source_distribution()) as archive:
            modes = {member.name.partition("/")[2]: member.mode for member in archive}
        tracked = run_script("git ls-files", clone()).splitlines()
        self.assertCountEqual(modes, [*tracked, "PKG-INFO"])
        self.assertEqual(modes["bazelw"], 0o755)

    def test_another_platform_gets_connect_without_a_build(self) -> None:
        server = self.enterContext(run_server(ISOKEXD))
        for platform, source in {
            "macosx-14.0-arm64": self.source_distribution(),
            "linux-aarch64": f"git+{ROOT.as_uri()}",
        }.items():
            # This changes what sysconfig reports. pip must then be kept from fetching gRPC.
            variables = {"_PYTHON_HOST_PLATFORM": platform, "PYTHONPATH": platform}
            script = f"""pip install -q --no-build-isolation --no-deps --target={platform} {source}
                python -c "$PROGRAM" {server.address}"""
            printed = run_script(script, self.folder, **variables, PROGRAM=ELSEWHERE)
            self.assertRegex(printed, f"x86-64 Linux .* this is {platform}; connect.. works")
