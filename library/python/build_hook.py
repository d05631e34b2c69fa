"""Has Bazel build what the wheel holds besides Python. pyproject.toml names this file."""

import subprocess
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class NativeFiles(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.folder = tempfile.TemporaryDirectory()
        # pip may build in a clone that it then deletes, so no Bazel server may stay behind.
        try:
            self.bazel("run", "//deploy:native", "--", self.folder.name)
        finally:
            self.bazel("shutdown")
        build_data["force_include"][self.folder.name] = "isokex/native"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-linux_x86_64"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()

    def bazel(self, *words: str) -> None:
        subprocess.run(["./bazelw", *words], cwd=self.root, check=True)
