"""Builds the installed tree, the tarball and the image in a clone, hides it, and runs each."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

from loadtest.processes import Process, Server
from loadtest.programs import ISOKEX, ISOKEXD, ROOT, installed, pinned
from tests.newcomer import CACHE, WITHOUT_BUILD, blocks, clone, home, run_at_home

OCI_MANIFEST = "application/vnd.oci.image.manifest.v1+json"
PLANT = 'mount --bind "$0" "$1"; exec "${@:2}"'
SCRAPE = "import sys; from loadtest.processes import fetch; print(fetch(sys.argv[1]))"


class Packages(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        install, image, *_ = blocks("docs/deployment.md")
        run_at_home(install + image.splitlines()[0])
        shutil.copytree(home() / ".local", cls.folder / ".local", symlinks=True)
        for name in ["isokex.tar.gz", "isokex-image.tar"]:
            shutil.copy(clone() / name, cls.folder)

    def check_stands_alone(self, prefix: Path) -> None:
        moved = prefix.rename(f"{prefix} moved")
        server = [moved / "bin/isokexd", "--listen=127.0.0.1:0", "--metrics_listen=127.0.0.1:0"]
        with Process([*WITHOUT_BUILD, *server]) as process:
            demo = [moved / "bin/isokex", "demo", "--server", Server(process).address]
            self.assertIn(b"secrets_agree: true", subprocess.check_output([*WITHOUT_BUILD, *demo]))

        versions = [
            subprocess.check_output([*WITHOUT_BUILD, moved / "bin" / name, "--version"])
            for name in ["isokex", "age-plugin-isokex"]
        ]
        self.assertRegex(versions[0], rb"^isokex \d")
        self.assertEqual(versions[1], versions[0])
        self.check_the_library(moved.rename(prefix.with_name(f"{prefix.name}-again")))

    def check_the_library(self, prefix: Path) -> None:
        [example] = re.findall(
            r"```c\n(.*?)```", (ROOT / "docs/c-library.md").read_text(), re.DOTALL
        )
        (prefix / "example.c").write_text(example)
        shutil.copy(ROOT / "tests/library/caller.c", prefix)
        script = f"""cd {prefix}; export PKG_CONFIG_PATH=$PWD/lib/pkgconfig
            for name in example caller; do
              gcc -std=gnu99 -Wall -Werror $name.c -o $name -pthread -lcrypto \\
                $(pkg-config --cflags --libs isokex)
              ./$name
            done
            nm -D --defined-only lib/libisokex.so
            source share/bash-completion/completions/isokex
            COMP_WORDS=(isokex demo --suite x-) COMP_CWORD=3 && _isokex isokex x- --suite
            echo "${{COMPREPLY[@]}}" """
        printed = subprocess.check_output([*WITHOUT_BUILD, "bash", "-ec", script], text=True)
        example_says, caller_says, *symbols, completed = printed.splitlines()
        self.assertRegex(f"{example_says}; {caller_says}", r"1120 bytes; isokex \S+ agrees")
        self.assertEqual([line for line in symbols if " isokex_" not in line.lower()], [])
        self.assertEqual(completed, "x-wing")
        self.assertIn(r"\-\-resume", (prefix / "share/man/man1/isokex.1").read_text())
        self.assertTrue((prefix / "share/isokex/proto/isokex/v1/key_exchange.proto").is_file())

    def test_install(self) -> None:
        self.check_stands_alone(self.folder / ".local")

    def test_tarball(self) -> None:
        subprocess.run(["tar", "-xf", "isokex.tar.gz"], cwd=self.folder, check=True)
        self.check_stands_alone(self.folder / "isokex")

    def test_no_file_names_the_folder_of_the_build(self) -> None:
        with tarfile.open(self.folder / "isokex.tar.gz") as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                content = archive.extractfile(member).read()
                self.assertFalse(os.fsencode(CACHE) in content, member.name)

    def test_openssl_reads_only_a_configuration_that_is_named(self) -> None:
        crippling = self.folder / "openssl.cnf"
        crippling.write_text(
            "openssl_conf = main\n[main]\nproviders = all\n[all]\nnull = null\n[null]\n"
            "activate = 1\n"
        )
        openssl = pinned("libraries", "openssl")
        default = openssl.parent.parent / "ssl/openssl.cnf"
        planted = [
            "unshare",
            "--map-root-user",
            "--mount",
            "bash",
            "-ec",
            PLANT,
            crippling,
            default,
        ]

        def works(*command: str | Path) -> bool:
            return subprocess.run([*planted, *command], capture_output=True).returncode == 0

        self.assertFalse(works(openssl, "rand", "1"))
        demo = [ISOKEX, "demo", "--suite", "sike-p503-round1"]
        self.assertTrue(works(*demo))
        self.assertFalse(works("env", f"OPENSSL_CONF={crippling}", *demo))
        ports = ["--listen=127.0.0.1:0", "--metrics_listen=127.0.0.1:0"]
        with Process([*planted, ISOKEXD, *ports]) as process:
            self.assertTrue(works(*demo, "--server", Server(process).address))

    def test_the_image_has_the_licence_of_all_that_it_holds(self) -> None:
        with tarfile.open(self.folder / "isokex-image.tar") as archive:
            [index] = json.load(archive.extractfile("manifest.json"))
            with tarfile.open(fileobj=archive.extractfile(index["Layers"][0])) as layer:
                texts: dict[str, str] = {}
                for member in filter(tarfile.TarInfo.isfile, layer):
                    path = Path(member.name)
                    if path.is_relative_to("share/isokex/licences"):
                        text = layer.extractfile(member).read().decode(errors="replace")
                        texts[path.parts[3]] = texts.get(path.parts[3], "") + text
        self.assertEqual([name for name, text in texts.items() if len(text) < 900], [])
        gcc = ["GCC RUNTIME LIBRARY EXCEPTION", "Version 3, 29 June 2007"]
        for name, phrases in {
            "libgcc": gcc,
            "libstdcxx": gcc,
            "nlohmann_json": ["Niels Lohmann"],
            "aws-lc": ["Apache License", "ISC"],
            "jwt-cpp": ["Dominik Thalhammer"],
            "civetweb": ["Sergey Lyubka", "Permission is hereby granted"],
            "utf8_range": ["Yibo Cai", "Permission is hereby granted"],
            "glibc": ["GNU LESSER GENERAL PUBLIC LICENSE"],
        }.items():
            for phrase in phrases:
                self.assertIn(phrase, texts[name], name)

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
        limits += ["--cpus=0.9", "--memory=128m"]
        confined = ["--read-only", "--read-only-tmpfs=false", "--cap-drop=all", "--pull=never"]
        start = [*podman, "run", "--name=server", *limits, *confined, name, "--allow_plaintext"]
        with Process(start) as container:
            try:
                container.wait_until(lambda: "serving" in container.output(), "start")
                # The quota, and not the host's CPUs.
                self.assertIn('workers="1"', container.output())
                for lowered in [
                    r"files .* lowers --max_connections",
                    "max_queue_mib from 64 to 32",
                ]:
                    self.assertRegex(container.output(), lowered)
                pid = run("inspect", "--format={{.State.Pid}}", "server").strip()
                for host in ["127.0.0.1", "[::1]"]:
                    scrape = [sys.executable, "-c", SCRAPE, f"http://{host}:9464/metrics"]
                    page = subprocess.check_output(["nsenter", "--net", "-t", pid, *scrape])
                    self.assertIn(b"isokex_build_info", page)
                    run("exec", "server", "isokex", "health", f"--server={host}:50052")
                run("healthcheck", "run", "server")
                for suite in ["x-wing", "sike-p434-compressed"]:
                    demo = ["isokex", "demo", "--server=localhost:50051", "--suite", suite]
                    self.assertIn("secrets_agree: true", run("exec", "server", *demo))
                run("stop", "--time=60", "server")
                self.assertEqual(container.child.wait(timeout=60), 0)
            finally:
                run("rm", "--force", "--ignore", "server")
