"""Runs the shell blocks of the README and the manuals as they are written."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from loadtest.certificates import self_signed
from loadtest.processes import Process, Server
from loadtest.programs import ISOKEX, ROOT, pinned

# Every other page with a block, and why this file does not run it.
ELSEWHERE = {
    "docs/api.md": "examples_test.py runs it",
    "docs/cli.md": "//tests/cli:cli_test runs it",
    "docs/deployment.md": "tests/deploy runs it, as far as that needs no Docker engine",
    "docs/load-testing.md": "it repeats the README",
    "docs/performance.md": "it is a benchmark",
}


def blocks(page: str) -> list[str]:
    return re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


class Manuals(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_no_page_is_forgotten(self) -> None:
        pages = {
            str(path.relative_to(ROOT)) for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
        }
        self.assertEqual(
            set(filter(blocks, pages)), {"README.md", "docs/operations.md", *ELSEWHERE}
        )

    def test_the_first_exchange(self) -> None:
        start, exchange, _ = blocks("README.md")
        serve, test = (line.partition("#")[0].strip() for line in start.splitlines())
        self.assertIn(f"step tests {test}\n", (ROOT / ".ci/run").read_text())
        with Process(["env", "-C", ROOT, *serve.split()]) as process:
            self.assertEqual(Server(process).address, "127.0.0.1:50051")
            printed = subprocess.check_output(["bash", "-ec", exchange], cwd=ROOT, text=True)
        self.assertRegex(printed, r'^Bob:   ("[A-Za-z0-9+/]{43}=")\nAlice: \1\n$')

    def test_install_deploy_and_size(self) -> None:
        outputs = [ROOT / "isokex-image.tar", ROOT / "loadtest-report.html"]
        for output in outputs:
            self.assertFalse(output.exists(), f"this test would replace {output}")
            self.addCleanup(output.unlink, missing_ok=True)
        cache = pinned("tools", "python3").parents[3]
        variables = os.environ | {"HOME": str(self.folder), "ISOKEX_CACHE": str(cache)}
        # The default load is more than a slow machine can serve.
        light = "--ignore-timing --rate 2 --seconds 2 --suites x-wing"
        script = blocks("README.md")[2].replace("run.sh ramp", f"run.sh ramp {light}")
        printed = subprocess.check_output(["bash", "-ec", script], cwd=ROOT, env=variables)
        self.assertIn(b"secrets_agree: true", printed)
        self.assertTrue(all(output.stat().st_size > 10_000 for output in outputs))

    def test_the_operators_server(self) -> None:
        serve, make_keyring = blocks("docs/operations.md")
        certificate, _ = self_signed(pinned("libraries", "openssl"), self.folder, "tls")
        shutil.copy(certificate, self.folder / "ca.crt")
        (self.folder / "bazel-bin").symlink_to(ROOT / "bazel-bin")
        subprocess.run(["bash", "-ec", make_keyring], cwd=self.folder, check=True)
        subprocess.run([ISOKEX, "keyring", "add", "keyring"], cwd=self.folder, check=True)
        # It listens on every address, so it gets a network of its own.
        alone = ["unshare", "--map-root-user", "--net", "--wd", self.folder]
        with Process([*alone, "bash", "-c", f"exec {serve}"]) as process:
            process.wait_until(lambda: '"listen":"0.0.0.0:50051"' in process.output(), "start")
            self.assertEqual(process.stop(), 0)
