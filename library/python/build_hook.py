"""Chooses the files of the wheel and of the source distribution. pyproject.toml names this hook."""

import os
import platform
import runpy
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, json_format
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "library/python/isokex"
FLAGS_OF_CPU = {"aarch64": ["--config=aarch64"], "x86_64": []}


def tracked_files() -> list[str]:
    if not (ROOT / ".git").exists():
        sys.exit("the source distribution holds the files that git tracks, so it needs a checkout")
    names = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, encoding="utf-8")
    return [name for name in names.split("\0") if (ROOT / name).is_file()]


def generate(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "contract.binpb")
        protoc = [sys.executable, "-m", "grpc_tools.protoc", "-Iproto", "--include_source_info"]
        words = [f"--descriptor_set_out={output}", "isokex/v1/key_exchange.proto"]
        subprocess.run([*protoc, *words], cwd=ROOT, check=True)
        descriptors = descriptor_pb2.FileDescriptorSet.FromString(output.read_bytes())
    write = runpy.run_path(str(PACKAGE.parent / "write_bindings.py"))["write"]
    write(json_format.MessageToDict(descriptors), ROOT / "library/c/isokex.h", folder)


def native_flags() -> list[str] | None:
    """Returns Bazel's flags for the C library, or None for a package in pure Python."""
    can_build = sysconfig.get_platform() == "linux-x86_64" and platform.libc_ver()[0] == "glibc"
    cpu = os.environ.get("ISOKEX_WHEEL_CPU")
    if not cpu:
        return [] if can_build else None
    if cpu not in FLAGS_OF_CPU:
        sys.exit(f"ISOKEX_WHEEL_CPU must be {' or '.join(FLAGS_OF_CPU)}")
    if not can_build:
        sys.exit(f"the wheel for {cpu} is built on x86-64 Linux with glibc")
    return FLAGS_OF_CPU[cpu]


def build_native(folder: Path, flags: list[str]) -> str:
    """Returns the platform tag that the library needs."""
    # pip may build in a clone that it then deletes, so a server that this starts soon ends.
    bazel = ["./bazelw", "--max_idle_secs=5", "run", *flags, "//deploy:native", "--", str(folder)]
    subprocess.run(bazel, cwd=ROOT, check=True)
    return (folder / "PLATFORM").read_text()


class Files(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        included = build_data["force_include"]
        if self.target_name == "sdist":
            included.update({str(ROOT / name): name for name in tracked_files()})
            return
        if version == "editable":
            sys.exit("much of the package is generated, so install it without --editable")
        for source in [*PACKAGE.glob("*.py"), *PACKAGE.glob("_migrate/*.py"), PACKAGE / "py.typed"]:
            included[str(source)] = source.relative_to(PACKAGE.parent).as_posix()
        included[self.scratch.name] = "isokex"
        generate(Path(self.scratch.name, "_generated"))
        # On any other platform the package is pure Python, and has only connect().
        if (flags := native_flags()) is not None:
            build_data["pure_python"] = False
            build_data["tag"] = f"py3-none-{build_native(Path(self.scratch.name, 'native'), flags)}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
