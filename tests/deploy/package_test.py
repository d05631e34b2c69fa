"""Builds the installed tree, the tarball and the image in a clone, deletes it, and runs each."""

import json
import shutil
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

from loadtest.processes import Process, Server
from loadtest.programs import ISOKEX, ROOT, installed, pinned
from tests.newcomer import CACHE, blocks, fresh_clone, run_script

OCI_MANIFEST = "application/vnd.oci.image.manifest.v1+json"
HIDE = 'for folder in "$0" "$1"; do mount -t tmpfs none "$folder"; done; exec "${@:2}"'
# Runs a command where this checkout and the whole cache are empty folders.
WITHOUT_BUILD = [
    "unshare",
    "--map-root-user",
    "--mount",
    "--wd=/",
    "bash",
    "-ec",
    HIDE,
    ROOT,
    CACHE,
]


class Packages(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        install, image, *_ = blocks("docs/deployment.md")
        pinned("packaging", "patchelf")  # Installers' settings are in the real home.
        with fresh_clone() as clone:
            run_script(install + image.splitlines()[0], clone, HOME=str(cls.folder))
            for name in ["isokex.tar.gz", "isokex-image.tar"]:
                shutil.move(clone / name, cls.folder)

    def check_stands_alone(self, prefix: Path) -> None:
        moved = prefix.rename(f"{prefix} moved")
        server = [moved / "bin/isokexd", "--listen=127.0.0.1:0", "--metrics_listen=127.0.0.1:0"]
        with Process([*WITHOUT_BUILD, *server]) as process:
            demo = [moved / "bin/isokex", "demo", "--server", Server(process).address]
            self.assertIn(b"secrets_agree: true", subprocess.check_output([*WITHOUT_BUILD, *demo]))

    def test_install(self) -> None:
        self.check_stands_alone(self.folder / ".local")

    def test_tarball(self) -> None:
        subprocess.run(["tar", "-xf", "isokex.tar.gz"], cwd=self.folder, check=True)
        self.check_stands_alone(self.folder / "isokex")

    def test_an_unpackaged_program_does_not_stand_alone(self) -> None:
        copy = shutil.copy(ISOKEX, self.folder / "unpackaged")
        done = subprocess.run([*WITHOUT_BUILD, copy, "--version"], capture_output=True)
        self.assertIn(b"error while loading shared libraries", done.stderr)

    def test_the_layers_are_the_plain_tar_files_that_the_manifest_promises(self) -> None:
        with tarfile.open(self.folder / "isokex-image.tar") as archive:
            [index] = json.load(archive.extractfile("manifest.json"))
            config = json.load(archive.extractfile(index["Config"]))
        digests = [f"sha256:{Path(layer).name}" for layer in index["Layers"]]
        self.assertEqual(digests, config["rootfs"]["diff_ids"])

    def test_image(self) -> None:
        archive = self.folder / "isokex-image.tar"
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
        [loaded] = json.loads(run("inspect", name))
        self.assertEqual(loaded["ManifestType"], OCI_MANIFEST)
        self.assertEqual(loaded["Config"]["User"], "65532:65532")
        # podman ignores the health check of an image that it read by the OCI index.
        run("rmi", name)
        run("pull", "--quiet", f"docker-archive:{archive}")

        limits = ["--ulimit=nofile=1024:1024", "--ulimit=nproc=1024:1024", "--network=none"]
        limits += ["--cpus=0.9"]
        confined = ["--read-only", "--read-only-tmpfs=false", "--cap-drop=all", "--pull=never"]
        start = [*podman, "run", "--name=server", *limits, *confined, name, "--allow_plaintext"]
        with Process(start) as container:
            try:
                container.wait_until(lambda: "serving" in container.output(), "start")
                # The quota, and not the host's CPUs.
                self.assertIn('workers="1"', container.output())
                run("healthcheck", "run", "server")
                for suite in ["x-wing", "sike-p434-compressed"]:
                    demo = ["isokex", "demo", "--server=localhost:50051", "--suite", suite]
                    self.assertIn("secrets_agree: true", run("exec", "server", *demo))
                run("stop", "--time=60", "server")
                self.assertEqual(container.child.wait(timeout=60), 0)
            finally:
                run("rm", "--force", "--ignore", "server")
