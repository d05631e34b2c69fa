"""Builds the installed tree, the tarball and the image, and runs each."""

import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from loadtest.processes import Process, run_server
from loadtest.programs import ROOT, installed, pinned


class Packages(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def build(self, target: str, name: str) -> Path:
        command = [ROOT / "bazelw", "run", "--noshow_progress", f"//deploy:{target}", "--"]
        subprocess.run([*command, self.folder / name], cwd=ROOT, check=True)
        return self.folder / name

    def check_stands_alone(self, prefix: Path) -> None:
        moved = prefix.rename(self.folder / "moved here")
        programs = [moved / "bin/isokexd", moved / "bin/isokex"]
        listing = subprocess.check_output(["ldd", *programs], text=True)
        for library in re.findall(r"=> (.*)", listing):
            self.assertTrue(library.startswith((str(moved), "/lib", "/usr/lib")), library)
        with run_server(programs[0]) as server:
            demo = subprocess.check_output([programs[1], "demo", "--server", server.address])
        self.assertIn(b"secrets_agree: true", demo)

    def test_install(self) -> None:
        self.check_stands_alone(self.build("install", "prefix"))

    def test_tarball(self) -> None:
        archive = self.build("tarball", "isokex.tar.gz")
        subprocess.run(["tar", "-xf", archive, "-C", self.folder], check=True)
        self.check_stands_alone(self.folder / "isokex")

    def test_image(self) -> None:
        archive = self.build("image", "image.tar")
        print(f"the image has {archive.stat().st_size / 1e6:.1f} MB")
        self.assertLess(archive.stat().st_size, 100e6)
        # These options let podman work inside another container.
        podman = [installed("podman"), f"--root={self.folder}/s", f"--runroot={self.folder}/r"]
        podman += [f"--tmpdir={self.folder}/t", "--storage-driver=vfs", "--runtime=runc"]
        podman += ["--cgroup-manager=cgroupfs", "--events-backend=file"]

        def run(*words: str | Path) -> str:
            return subprocess.check_output([*podman, *words], text=True, timeout=120)

        name = run("load", "--quiet", "--input", archive).split()[-1]
        chart = subprocess.check_output(
            [pinned("shipping", "helm"), "show", "chart", ROOT / "deploy/helm/isokex"], text=True
        )
        self.assertIn(f"appVersion: {name.partition(':')[2]}\n", chart)
        self.assertIn(f"image: {name}\n", (ROOT / "deploy/compose/compose.yaml").read_text())
        self.assertEqual(json.loads(run("inspect", name))[0]["Config"]["User"], "65532:65532")

        limits = ["--ulimit=nofile=1024:1024", "--ulimit=nproc=1024:1024", "--network=none"]
        confined = ["--read-only", "--read-only-tmpfs=false", "--cap-drop=all", "--pull=never"]
        start = [*podman, "run", "--name=server", *limits, *confined, name, "--allow_plaintext"]
        with Process(start) as container:
            try:
                container.wait_until(lambda: "serving" in container.output(), "start")
                run("healthcheck", "run", "server")
                for suite in ["x-wing", "sike-p434-compressed"]:
                    demo = ["isokex", "demo", "--server=localhost:50051", "--suite", suite]
                    self.assertIn("secrets_agree: true", run("exec", "server", *demo))
                run("stop", "--time=60", "server")
                self.assertEqual(container.child.wait(timeout=60), 0)
            finally:
                run("rm", "--force", "--ignore", "server")
