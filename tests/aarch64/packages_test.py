"""Builds the tarball and the wheel as the manual says, and runs them under qemu. See run.sh."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from loadtest.programs import ROOT, pinned
from tests.newcomer import CACHE, WITHOUT_BUILD, blocks

MANUAL = "docs/aarch64.md"
TARGET = "aarch64-conda-linux-gnu"
VECTORS = Path(os.environ.get("ISOKEX_VECTORS", ROOT / "../shared/vectors"))
# This core has Armv8.0 alone, as a Raspberry Pi 4 does.
OLDEST_CPU = "cortex-a72"


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def setUpModule():
    """Fills the current folder with the packages, a system for them, and the known answers."""
    folder = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory())).resolve()
    os.chdir(folder)
    build, *_ = blocks(MANUAL)
    variables = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    variables |= {"PIP_WHEEL_DIR": str(folder), "PIP_QUIET": "1"}
    script = build.replace(" -- ", f" -- {folder}/")
    output("bash", "-ec", script, cwd=ROOT, env=os.environ | variables)

    output("tar", "-xf", "isokex-aarch64.tar.gz")
    [wheel] = folder.glob("*.whl")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    output(*pip, "--platform=manylinux_2_34_aarch64", "--target=site", wheel)

    # The system has glibc 2.34 and Python, and no C++ runtime.
    glibc = pinned("aarch64", "cargo").parents[1] / TARGET / "sysroot/lib64"
    shutil.copytree(glibc, "system/lib64", ignore=shutil.ignore_patterns("libstdc++*", "libgcc*"))
    Path("system/lib").symlink_to("lib64")
    unused = shutil.ignore_patterns("libstdc++*", "include", "share", "*.a")
    python = pinned("aarch64_python", "python3").parents[1]
    shutil.copytree(python, "python", symlinks=True, ignore=unused)

    shutil.copy(ROOT / "tests/aarch64/known_answers.py", folder)
    shutil.copytree(ROOT / "tests/release", "release")
    shutil.copytree(ROOT / "tests/core/data", "data")
    if VECTORS.name and VECTORS.exists():
        shutil.copytree(VECTORS, "vectors")


def emulate(*command, cpu=OLDEST_CPU):
    """Runs a program where the checkout and the cache are hidden, and returns what it prints."""
    system = Path.cwd() / "system"
    qemu = ["qemu-aarch64", "-cpu", cpu, "-L", system, "-E", "PYTHONPATH=site"]
    return output(*WITHOUT_BUILD, "env", "-C", Path.cwd(), *qemu, *command)


def known_answers(*classes, **options):
    emulate("python/bin/python3", "known_answers.py", "--verbose", *classes, **options)


class Packages(unittest.TestCase):
    library = Path("isokex/lib/libisokex.so.1")

    def test_c_programs_build_against_the_tarball(self):
        [example, *_] = re.findall(r"(?s)```c\n(.*?)```", (ROOT / "docs/c-library.md").read_text())
        Path("example.c").write_text(example)
        openssl = output(ROOT / "tools/env/aarch64/openssl.sh").strip()
        package = Path("isokex/lib/pkgconfig/isokex.pc").resolve()
        flags = [
            *output(ROOT / "tools/env/aarch64/flags.sh").split(),
            f"--ld-path={pinned('aarch64', f'{TARGET}-ld')}",
            *output(pinned("libraries", "pkg-config.bin"), "--cflags", "--libs", package).split(),
            *f"-I{openssl}/include {openssl}/libcrypto.a -pthread -ldl".split(),
        ]
        for source, expected in {
            "example.c": "1120 bytes",
            ROOT / "tests/library/caller.c": r"isokex \S+ agrees",
        }.items():
            output(pinned("libraries", "clang"), source, "-o", "program", *flags)
            self.assertRegex(emulate("./program"), expected)

    def test_the_wheel_opens_keys_of_x86_64(self):
        known_answers("Short")

    def test_both_hold_one_library_so_the_wheels_answers_are_the_tarballs(self):
        in_wheel = Path("site/isokex/native", self.library.name)
        self.assertTrue(in_wheel.read_bytes() == self.library.read_bytes())

    def test_the_library_is_hardened_and_needs_only_glibc(self):
        readelf = pinned("libraries", "llvm-readelf")
        headers = output(readelf, "--segments", "--dynamic", self.library)
        for pattern in [r"GNU_STACK .* RW ", "GNU_RELRO", "BIND_NOW"]:
            self.assertRegex(headers, pattern)
        # Some kernels have pages of 16 or 64 KiB.
        self.assertEqual(set(re.findall(r"LOAD .* (\w+)\n", headers)), {"0x10000"})
        self.assertNotRegex(headers, r"R(UN)?PATH")
        needed = set(re.findall(r"NEEDED.*\[([\w+]+)", headers))
        self.assertLessEqual(needed, {"ld", "libc", "libdl", "libm", "libpthread"})
        self.assertFalse(os.fsencode(CACHE) in self.library.read_bytes())
        exported = output(pinned("libraries", "llvm-nm"), "-Dj", "--defined-only", self.library)
        self.assertEqual(re.findall(r"(?im)^(?!isokex_).+", exported), [])

    def test_the_licences_of_what_is_linked_in_are_there(self):
        for folder in ["isokex/share/isokex/licences", "site/isokex/native/licences"]:
            self.assertCountEqual(
                [path.name for path in Path(folder).iterdir()],
                ["abseil", "aws-lc", "libgcc", "libstdcxx", "nlohmann_json", "openssl"],
            )

    def test_the_wheels_tag_is_the_one_that_auditwheel_finds(self):
        [wheel] = Path.cwd().glob("*.whl")
        audit = output(sys.executable, "-m", "auditwheel", "show", wheel)
        [glibc] = re.findall(r'platform\s+tag:\s+"manylinux_2_(\d+)_aarch64"', audit)
        self.assertRegex(wheel.name, f"-py3-none-manylinux_2_{glibc}_aarch64.whl")
        self.assertIn(f"glibc 2.{glibc}", (ROOT / MANUAL).read_text())


class Answers(unittest.TestCase):
    def test_every_known_answer(self):
        known_answers("Releases", "Keys", "OtherImplementations")

    def test_a_cpu_that_signs_return_addresses_and_has_sha_3(self):
        known_answers("Short", cpu="max,pauth-impdef=on")
